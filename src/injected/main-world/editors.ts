// Runs in the main world, where a code editor's model is. The DOM has only the lines in view, with their tabs expanded.
import { channel } from './channel.ts';
import { ASK_EDITOR_TEXT, EDITOR_TEXT, HEAP_OBJECTS } from './editor-events.ts';

interface Model {
  getValue(): string;
}
interface MonacoEditor extends Model {
  getDomNode(): Element | null;
}
interface CodeMirrorView {
  state: { sliceDoc(): string };
}
/** What each editor leaves on its elements. CodeMirror 6 renamed `cmView` to `cmTile`. */
interface EditorElement extends Element {
  CodeMirror?: Model;
  env?: { editor?: Model };
  cmView?: { view?: CodeMirrorView };
  cmTile?: { root?: { view?: CodeMirrorView } };
}

/** Monaco leaves nothing on its elements, and a bundled copy has no global either. */
let foundOnHeap: WeakRef<MonacoEditor>[] = [];

function monacoEditorOf(root: Element): MonacoEditor | undefined {
  const { monaco } = globalThis as { monaco?: { editor?: { getEditors?(): MonacoEditor[] } } };
  const editors = [...(monaco?.editor?.getEditors?.() ?? []), ...foundOnHeap.map((editor) => editor.deref())];
  return editors.find((editor) => editor?.getDomNode() === root);
}

function textOf(root: EditorElement): string | undefined {
  const content = root.querySelector<EditorElement>(':scope > .cm-scroller > .cm-content');
  const view = content?.cmTile?.root?.view ?? content?.cmView?.view;
  return view?.state.sliceDoc() ?? (root.CodeMirror ?? root.env?.editor ?? monacoEditorOf(root))?.getValue();
}

channel.addEventListener(ASK_EDITOR_TEXT, (event) => {
  const { submitter } = event as SubmitEvent;
  channel.dispatchEvent(new CustomEvent(EDITOR_TEXT, { detail: submitter && textOf(submitter) }));
});

function isMonacoEditor(object: object): object is MonacoEditor {
  try {
    return Object.hasOwn(object, '_modelData') && 'getDomNode' in object && 'getValue' in object;
  } catch {
    // The window of another origin refuses the question.
    return false;
  }
}

channel.addEventListener(HEAP_OBJECTS, (event) => {
  foundOnHeap = (event as CustomEvent<object[]>).detail.filter(isMonacoEditor).map((editor) => new WeakRef(editor));
});
