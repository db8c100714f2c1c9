// Runs in the main world, where a code editor's model is. The DOM has only the lines in view, with their tabs expanded.
import { channel } from './channel.ts';
import { ASK_EDITOR_TEXT, EDITOR_TEXT } from './editor-events.ts';
import { monacoEditorOf } from './monaco.ts';

interface Model {
  getValue(): string;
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

function textOf(root: EditorElement): string | undefined {
  const content = root.querySelector<EditorElement>(':scope > .cm-scroller > .cm-content');
  const view = content?.cmTile?.root?.view ?? content?.cmView?.view;
  return (
    view?.state.sliceDoc() ??
    (
      root.CodeMirror ??
      root.env?.editor ??
      (root.matches('.monaco-editor') ? monacoEditorOf(root) : undefined)
    )?.getValue()
  );
}

channel.addEventListener(ASK_EDITOR_TEXT, (event) => {
  const { submitter } = event as SubmitEvent;
  channel.dispatchEvent(new CustomEvent(EDITOR_TEXT, { detail: submitter && textOf(submitter) }));
});
