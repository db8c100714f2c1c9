// Node has WebAssembly, but TypeScript declares it only in its DOM library. This is the part that the server uses.
declare namespace WebAssembly {
  class Memory {
    constructor(pages: { initial: number; maximum?: number });
    readonly buffer: ArrayBuffer;
    grow(pages: number): number;
  }
}
