// PDF.js builds a DOMMatrix as it loads, and warns about what it would need for drawing. Reading text needs none of it.
Object.assign(globalThis, { DOMMatrix: class {}, Path2D: class {} });
console.warn = () => {};
