// Finds the object behind a Monaco editor. Monaco leaves nothing on its elements, and a bundled copy has no global.
// Listing the page's heap over CDP would find it too, but takes seconds and has crashed the tab of a large application.

export interface MonacoEditor {
  getValue(): string;
  getDomNode(): Element | null;
}

/** The search gives up after this many objects. */
const MAX_VISITED = 30_000;
const WATCHED: [object, string][] = [
  [Map.prototype, 'get'],
  [Map.prototype, 'values'],
  [Set.prototype, 'add'],
  [Set.prototype, 'has'],
  [Function.prototype, 'call'],
  [Function.prototype, 'bind'],
];

/** The parts that answer a hover are made when the page is idle, so a search that failed is tried again a few times. */
const RETRIES = { most: 5, afterMs: 500 };

const searches = new WeakMap<Element, { editor: MonacoEditor | undefined; count: number; at: number }>();

export function monacoEditorOf(root: Element): MonacoEditor | undefined {
  const { monaco } = globalThis as { monaco?: { editor?: { getEditors?(): MonacoEditor[] } } };
  const last = searches.get(root);
  const known = last?.editor ?? monaco?.editor?.getEditors?.().find((editor) => editor.getDomNode() === root);
  if (known || (last && (last.count > RETRIES.most || performance.now() - last.at < RETRIES.afterMs))) return known;
  const editor = search(objectsUsedOnHover(root), root);
  searches.set(root, { editor, count: (last?.count ?? 0) + 1, at: performance.now() });
  return editor;
}

/** Tells the editor that a pointer passed over its corner, and notes the objects that its handlers give to built-ins. */
function objectsUsedOnHover(root: Element): unknown[] {
  const used: unknown[] = [];
  const originals = WATCHED.map(([prototype, name]) => Reflect.get(prototype, name));
  const { left: clientX, top: clientY } = root.getBoundingClientRect();
  const lines = root.querySelector('.view-lines');
  try {
    for (const [at, [prototype, name]] of WATCHED.entries()) {
      Reflect.set(prototype, name, function (this: unknown, ...args: unknown[]) {
        used.push(this, args);
        return Reflect.apply(originals[at], this, args);
      });
    }
    lines?.dispatchEvent(new MouseEvent('mousemove', { bubbles: true, clientX, clientY, view: window }));
    root.dispatchEvent(new MouseEvent('mouseleave', { view: window }));
  } finally {
    for (const [at, [prototype, name]] of WATCHED.entries()) Reflect.set(prototype, name, originals[at]);
  }
  return used;
}

/** Follows stored values, nearest first. It runs no getter. */
function search(starts: unknown[], root: Element): MonacoEditor | undefined {
  const visited = new Set(starts);
  for (const object of visited) {
    if (typeof object !== 'object' || object === null || object instanceof EventTarget || ArrayBuffer.isView(object))
      continue;
    try {
      const editor = object as MonacoEditor;
      if (Object.hasOwn(editor, '_modelData') && editor.getDomNode() === root) return editor;
      if (visited.size > MAX_VISITED) continue;
      const stored =
        object instanceof Map || object instanceof Set
          ? object.values()
          : Object.values(Object.getOwnPropertyDescriptors(object)).map(({ value }) => value);
      for (const value of stored) if (typeof value === 'object') visited.add(value);
    } catch {
      // Another origin's window, or a proxy, refuses the question.
    }
  }
  return undefined;
}
