// Runs in a blank page of a remote browser, and moves files between that machine's disk and the server over CDP.
const state = globalThis as { chunks?: Uint8Array<ArrayBuffer>[] };

Object.assign(globalThis, {
  fileInput: () => document.body.appendChild(Object.assign(document.createElement('input'), { type: 'file' })),

  chosenFile: () => document.querySelector('input')?.files?.[0],

  addPiece(base64: string): void {
    state.chunks ??= [];
    state.chunks.push(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
  },

  /** Never resolves, so that the caller gets a rejection if the connection drops during the download. */
  savePieces(name: string): Promise<never> {
    // This type stops the browser from adding an extension to the name.
    const href = URL.createObjectURL(new Blob(state.chunks, { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    return new Promise((resolve) => Object.assign(state, { resolve }));
  },
});
