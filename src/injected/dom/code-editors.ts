// Monaco, CodeMirror 5 and 6, and Ace. They draw only the lines in view, so their text comes from their own models.
import { channel } from '../main-world/channel.ts';
import { ASK_EDITOR_TEXT, EDITOR_TEXT } from '../main-world/editor-events.ts';

/** Monaco gives its class to pop-ups and to a diff's gutter too, but only an editor has a `data-uri`. */
const ROOT = '.monaco-editor[data-uri],.CodeMirror,.cm-editor,.ace_editor';
/** The element that takes the editor's keys, as opposed to a field of its search box. */
const INPUT =
  '.inputarea,.native-edit-context,.CodeMirror > div > textarea,.CodeMirror-code[contenteditable],.cm-content,.ace_text-input';
/** The lines and line numbers that the editor has drawn. */
const DRAWING =
  '.view-lines,.view-overlays,.margin,.minimap,.decorationsOverviewRuler,.scrollbar,.CodeMirror-scroll,.cm-gutters,.ace_scroller,.ace_gutter';

let reply: unknown;
channel.addEventListener(EDITOR_TEXT, (event) => {
  reply = (event as CustomEvent).detail;
});

export function isCodeEditor(element: Element): boolean {
  return element.matches(ROOT);
}

/** The root of the code editor that `element` is, or takes the keys for. */
export function codeEditorOf(element: Element): HTMLElement | undefined {
  return (element.matches(`${ROOT},${INPUT}`) && element.closest<HTMLElement>(ROOT)) || undefined;
}

/** The editor's whole text, exactly. Undefined if `element` is no code editor, or its model cannot be reached. */
export function editorTextOf(element: Element): string | undefined {
  const submitter = codeEditorOf(element);
  if (!submitter) return undefined;
  reply = undefined;
  channel.dispatchEvent(new SubmitEvent(ASK_EDITOR_TEXT, { submitter }));
  return typeof reply === 'string' ? reply : undefined;
}

export function isEditorDrawing(element: Element): boolean {
  return element.matches(DRAWING) && !element.querySelector(INPUT);
}

/** The lines that are drawn, from the top: all that can be read where the model is out of reach. */
export function drawnTextOf(editor: Element): string {
  return [...editor.querySelectorAll('.view-line,.CodeMirror-line,.cm-line,.ace_line')]
    .map((line) => ({ text: line.textContent, top: line.getBoundingClientRect().top }))
    .sort((a, b) => a.top - b.top)
    .map(({ text }) => text.replaceAll('\u00a0', ' ').replaceAll('\u200b', ''))
    .join('\n');
}
