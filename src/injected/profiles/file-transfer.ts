// Runs in a blank page on the grid, and carries files between that machine's disk and the protocol.
const state = globalThis as { pieces?: Uint8Array<ArrayBuffer>[] };

Object.assign(globalThis, {
  fileInput: () => document.body.appendChild(Object.assign(document.createElement('input'), { type: 'file' })),

  chosenFile: () => document.querySelector('input')?.files?.[0],

  addPiece(base64: string): void {
    state.pieces ??= [];
    state.pieces.push(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
  },

  /** It never ends, so that whoever waits for the download also hears if the link drops. */
  savePieces(name: string): Promise<never> {
    // The type keeps the browser from adding an ending to the name.
    const href = URL.createObjectURL(new Blob(state.pieces, { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    return new Promise((resolve) => Object.assign(state, { resolve }));
  },
});
