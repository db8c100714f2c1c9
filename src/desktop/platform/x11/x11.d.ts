// The parts of the `x11` package that are used here. It ships no types.
declare module 'x11' {
  import type { EventEmitter } from 'node:events';
  import type { Socket } from 'node:net';

  /** Returning true tells the package that an error was handled. */
  export type Done<T> = (error: Error | null | undefined, reply: T) => unknown;

  export interface Geometry {
    depth: number;
    xPos: number;
    yPos: number;
    width: number;
    height: number;
    borderWidth: number;
  }

  export interface Property {
    type: number;
    data: Buffer;
  }

  export interface SelectionRequest {
    name: 'SelectionRequest';
    time: number;
    requestor: number;
    selection: number;
    target: number;
    property: number;
  }

  export type XEvent =
    | SelectionRequest
    | { name: 'ClientMessage'; message_type: number; data: number[] }
    | { name: 'ConfigureNotify'; wid1: number; width: number }
    | { name: 'DamageNotify'; damage: number; drawable: number; area: { w: number } }
    | { name: 'DestroyNotify'; wid: number }
    | { name: 'MapNotify' | 'UnmapNotify' | 'XIRawButtonPress' | 'XIRawKeyPress' | 'XIRawMotion' }
    | { name: 'PropertyNotify'; wid: number; atom: number; state: number; time: number }
    | { name: 'SelectionClear' | 'SelectionNotify'; selection: number };

  export interface Visual {
    red_mask: number;
    green_mask: number;
    blue_mask: number;
  }

  export interface Setup {
    client: Client;
    resource_mask: number;
    format: Record<number, { bits_per_pixel: number; scanline_pad: number }>;
    screen: { root: number; depths: Record<number, Record<number, Visual>> }[];
  }

  export interface Segment {
    size: number;
    fd: number;
  }

  export interface Extensions {
    composite: {
      majorOpcode: number;
      RedirectWindow(window: number, manual: 0): void;
      NameWindowPixmap(window: number, pixmap: number): void;
    };
    damage: { Create(id: number, drawable: number, level: number): void; Destroy(id: number): void };
    res: { QueryClientIds(specs: { client: number; mask: number }[], done: Done<{ value: number[] }[]>): void };
    shm: {
      provider: { create(size: number): Segment; destroy(segment: Segment): void } | null;
      AttachFd(id: number, fd: number, readOnly: boolean, done: Done<void>): void;
      Detach(id: number): void;
      GetImage(
        ...args: [
          drawable: number,
          ...area: [number, number, number, number],
          planes: number,
          format: number,
          segment: number,
          offset: number,
          done: Done<{ depth: number; size: number }>,
        ]
      ): void;
    };
    sync: { SetPriority(client: 0, priority: number): void };
    xinerama: { QueryScreens(done: Done<{ x: number; y: number; width: number; height: number }[]>): void };
    xinput: { xi2: object | null; XISelectEvents(window: number, masks: { deviceId: number; mask: string[] }): void };
    xkb: {
      majorOpcode: number;
      GetState(
        device: number,
        done: Done<{ baseMods: number; lockedMods: number; group: number; lockedGroup: number }>,
      ): void;
      LatchLockState(
        device: number,
        affectLocks: number,
        locks: number,
        lockGroup: boolean,
        group: number,
        affectLatches: number,
        latches: number,
        latchGroup: boolean,
        groupLatch: number,
      ): void;
    };
    xtest: { FakeInput(type: number, detail: number, delay: number, root: number, x: number, y: number): void };
  }

  export interface Client extends EventEmitter {
    atoms: Record<string, number>;
    atom_names: Record<number, string>;
    seq_num: number;
    replies: Record<number, [(body: Buffer, detail: number) => unknown, Done<never>]>;
    pack_stream: { put(request: Buffer): void; submit(expectsReply: boolean): void };
    require<Name extends keyof Extensions>(name: Name, done: Done<Extensions[Name]>): void;
    AllocID(): number;
    ReleaseID(id: number): void;

    ChangeProperty(mode: number, id: number, name: number, type: number, bits: 8 | 32, data: Buffer | number[]): void;
    ChangeWindowAttributes(id: number, values: { eventMask: number }, done: Done<void>): void;
    ConfigureWindow(id: number, values: Record<string, number>): void;
    ConvertSelection(requestor: number, selection: number, target: number, property: number, time: number): void;
    CreateWindow(
      id: number,
      parent: number,
      ...rest: [x: 0, y: 0, width: 1, height: 1, border: 0, depth: 0, kind: 0, visual: 0, { eventMask: number }]
    ): void;
    DeleteProperty(id: number, name: number): void;
    DestroyWindow(id: number): void;
    FreePixmap(id: number): void;
    GetGeometry(id: number, done: Done<Geometry>): void;
    GetImage(
      ...args: [
        format: number,
        drawable: number,
        ...area: [number, number, number, number],
        planes: number,
        done: Done<{ depth: number; data: Buffer }>,
      ]
    ): void;
    GetInputFocus(done: Done<{ focus: number }>): void;
    GetKeyboardMapping(first: number, count: number, done: Done<number[][]>): void;
    GetModifierMapping(done: Done<number[][]>): void;
    GetProperty(del: 0, id: number, name: number, type: 0, offset: 0, words: number, done: Done<Property>): void;
    GetSelectionOwner(selection: number, done: Done<number>): void;
    GetWindowAttributes(id: number, done: Done<{ mapState: number; overrideRedirect: number; klass: number }>): void;
    GrabKeyboard(id: number, ownerEvents: 0, time: 0, pointerMode: 1, keyboardMode: 1, done: Done<number>): void;
    GrabPointer(
      ...args: [
        id: number,
        ownerEvents: 0,
        mask: 0,
        pointerMode: 1,
        keyboardMode: 1,
        confineTo: 0,
        cursor: 0,
        time: 0,
        done: Done<number>,
      ]
    ): void;
    GrabServer(): void;
    InternAtom(onlyIfExists: false, name: string, done: Done<number>): void;
    MapWindow(id: number): void;
    QueryExtension(name: string, done: Done<{ present: number }>): void;
    QueryPointer(id: number, done: Done<{ rootX: number; rootY: number; child: number; keyMask: number }>): void;
    QueryTree(id: number, done: Done<{ parent: number; children: number[] }>): void;
    SendClientMessage(to: number, about: number, type: number, bits: 32, data: number[], mask?: number): void;
    SendEvent(to: number, propagate: 0, mask: 0, event: object): void;
    SetInputFocus(id: number, revertTo: number): void;
    SetSelectionOwner(owner: number, selection: number, time: number): void;
    TranslateCoordinates(
      from: number,
      to: number,
      x: number,
      y: number,
      done: Done<{ child: number; destX: number; destY: number }>,
    ): void;
    UngrabServer(): void;
  }

  const x11: {
    createClient(
      options: { display: string; stream: Socket; auth: undefined; disableBigRequests: true; bufferRequests: object },
      done: Done<Setup>,
    ): Client;
    parseDisplay(display: string): { host: string; displayNum: string; screenNum: string | 0 };
    eventMask: Record<'PropertyChange' | 'StructureNotify' | 'SubstructureNotify', number>;
    keySyms: Record<string, { code: number; description: string | null }>;
  };
  export default x11;
}

declare module 'x11/lib/fdpass.js' {
  /** A socket that can hand shared memory to the X server; null where this Node cannot make one. */
  export function connect(path: string): import('node:net').Socket | null;
}
