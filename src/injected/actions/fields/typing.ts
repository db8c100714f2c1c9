// Gets a field ready for real keys, watches them arrive, and reads the value back.
import { normalizeWhiteSpace } from '../../../elements/text.ts';
import { codeEditorOf, drawnTextOf } from '../../dom/code-editors.ts';
import { idOf } from '../../dom/ids.ts';
import { hasListener } from '../../dom/listeners.ts';
import { isEditor, roleOf } from '../../dom/roles.ts';
import { renderedText } from '../../dom/text.ts';
import { closest, focusedElement, isClobberedForm, selfAndAncestors } from '../../dom/tree.ts';
import { fieldValueOf, isEditorInput, isMasked } from '../../dom/values.ts';
import { hasTimerWithin, waitForTimers } from '../../settling/settle.ts';
import { nextFrame, nextTask } from '../../settling/waits.ts';
import type { TypingPlan, ValueCheck } from '../protocol.ts';
import { forgetValues, keepValue } from './kept-values.ts';
import { hasSameMeaning } from './meaning.ts';
import { takesText, widgetAround } from './widgets.ts';

/** A timer this short is the page still handling a key. A longer one waits for the typing to pause. */
const HANDLER_MS = 60;
/** The boxes of a code are at most this long, or this wide. */
const BOX = { length: 6, width: 72 };
/** An editor may take this many frames to put text into its model. */
const EDITOR_FRAMES = 10;
/** How much of what was typed is looked for among the lines that an editor has drawn. */
const DRAWN_CHARS = 60;
/** No mask is made for more than this, so longer text is first inserted at once. */
const MAX_MASKED_CHARS = 24;
const SEARCH_BOX = '[type=search],[role=searchbox],[name=q],[enterkeyhint=search],search *,[role=search] *';

interface Typing {
  field: Element;
  /** The field, and the boxes that it passes the focus on to. */
  boxes: Element[];
  before: string;
  /** What the field is to hold or, with `added`, to gain. */
  expected: string;
  added: boolean;
  atCaret: boolean;
  readByCopy: boolean;
  /** What it held at its last input event. */
  lastHeld?: string;
  outran?: boolean;
  listening: AbortController;
}

let typing: Typing | undefined;

export const isMac = () => navigator.platform.startsWith('Mac');

export const isPlain = (field: Element) => field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
/** A part of a date field. It takes digits one by one, in place of what it shows. */
const isSegment = (field: Element) => !isPlain(field) && roleOf(field) === 'spinbutton';
const isCodeEditor = (field: Element) => isEditorInput(field) || codeEditorOf(field) !== undefined;

/** Whether a field lists options for what is typed, one of which may have to be chosen. A search box's lead elsewhere. */
export function offersOptions(field: Element): boolean {
  const lists = field.matches('[aria-autocomplete=list],[aria-autocomplete=both]') || closest(field, '[role=combobox]');
  const searches =
    field.matches(SEARCH_BOX) && !field.matches('[aria-haspopup=listbox][type=search],[role=combobox] *');
  return Boolean(lists) && !searches && !isEditorInput(field) && isPlain(field);
}

/** The field and the boxes after it, if it is one of several that take a code or a date between them. */
export function boxesFrom(field: Element): Element[] {
  const isBox = (each: Element) =>
    each instanceof HTMLInputElement
      ? each.maxLength > 0
        ? each.maxLength <= BOX.length
        : each.offsetWidth > 0 && each.offsetWidth <= BOX.width && !each.role
      : isSegment(each);
  for (const around of isBox(field) ? selfAndAncestors(field).drop(1).take(4) : []) {
    if (isClobberedForm(around)) break;
    const fields = [...around.querySelectorAll('input:not([type=hidden],[aria-hidden=true]),[role=spinbutton]')];
    const from = fields.slice(fields.indexOf(field));
    const end = from.findIndex((each) => !isBox(each));
    if (fields.length > 1 && from[0] === field) return end < 0 ? from : from.slice(0, end);
  }
  return [field];
}

/** What a field holds or, where only the page can tell, what its widget shows. Undefined for a terminal or a canvas. */
function readValue(field: Element): string | undefined {
  if (isSegment(field)) return field.textContent;
  const editor = codeEditorOf(field);
  const drawn = editor && fieldValueOf(field) === undefined && drawnTextOf(editor);
  if (drawn) return drawn;
  const widget = field.matches('.xterm *') ? undefined : widgetAround(field);
  const value = fieldValueOf(field);
  return widget && !value ? renderedText(widget) : value;
}

/** With `atCaret`, nothing is selected or cleared. */
export function planTyping(field: Element, text: string, atCaret: boolean): TypingPlan {
  const code = isCodeEditor(field);
  const opaque = fieldValueOf(field) === undefined || (!code && widgetAround(field) !== undefined);
  const rich = !code && !isPlain(field) && !isSegment(field) && takesText(field);
  const boxes = code ? [field] : boxesFrom(field);
  const before = readValue(field) ?? '';
  // Editors keep an invisible character in an empty block, for the caret.
  const empty = rich
    ? !normalizeWhiteSpace(before) && !field.querySelector('img,video,iframe,table')
    : isSegment(field) || (!code && !fieldValueOf(field) && !(isPlain(field) && field.validity.badInput));
  const spliced = atCaret && isPlain(field) && !code && !opaque ? withTextAtCaret(field, text) : undefined;
  if (!atCaret && isPlain(field) && !code) field.select();
  // Where all is selected already, "select all" widens the selection to other blocks.
  if (!atCaret && rich && getSelection()?.rangeCount) getSelection()?.collapseToEnd();
  const readByCopy = opaque && !atCaret && text !== '' && field.closest('.monaco-editor') !== null;
  watch({
    readByCopy,
    field,
    boxes,
    before,
    expected: spliced ?? text,
    added: opaque || (atCaret && spliced === undefined),
    atCaret,
  });
  // Text that cannot be read back, or tried again, always goes key by key.
  const wantsKeys = (text.length <= MAX_MASKED_CHARS || atCaret || opaque) && hearsKeys(field);
  const paced = boxes.length > 1 || isSegment(field) || !(isPlain(field) || takesText(field));
  return {
    next: 'type',
    id: idOf(field),
    text,
    mac: isMac(),
    clear: atCaret || empty ? 'nothing' : code || rich ? 'all' : 'selection',
    method: code || rich ? editorMethod(field, text) : paced ? 'paced' : wantsKeys ? 'keys' : 'insert',
    editor: code || rich,
    readByCopy,
    offersOptions: !atCaret && offersOptions(field),
    passwordName: isMasked(field) ? (field.getAttribute('name') ?? '') : undefined,
  };
}

/** A rich-text editor makes its paragraphs on Enter or a paste, and Enter could send a chat message. */
function editorMethod(field: Element, text: string): TypingPlan['method'] {
  if (!isCodeEditor(field)) return text.includes('\n') ? 'verbatim' : 'insert';
  return isPlain(field) || isEditor(field) ? 'verbatim' : 'composed';
}

/** Undefined for the types of input that do not tell where their caret is. */
function withTextAtCaret(
  { value, selectionStart, selectionEnd }: HTMLInputElement | HTMLTextAreaElement,
  text: string,
) {
  if (value === '') return text;
  return selectionStart === null ? undefined : value.slice(0, selectionStart) + text + value.slice(selectionEnd ?? 0);
}

function hearsKeys(field: Element): boolean {
  const path = [...selfAndAncestors(field), document, window];
  return hasListener(field, 'deskhand:input') || path.some((each) => hasListener(each, 'deskhand:keys'));
}

function watch(start: Omit<Typing, 'listening'>): void {
  typing?.listening.abort();
  const own: Typing = { ...start, listening: new AbortController() };
  const options = { capture: true, signal: own.listening.signal };
  typing = own;
  forgetValues(own.field);
  addEventListener('input', () => (own.lastHeld = valuesOf(own).at(-1)), options);
  if (!isEditor(own.field) && isPlain(own.field))
    addEventListener('keydown', () => (own.outran ||= hasTimerWithin(HANDLER_MS)), options);
}

/** What the field holds and then, if it has boxes after it, what the first two hold together, the first three… */
function valuesOf({ boxes }: Typing): string[] {
  const values = boxes.map((box) => readValue(box) ?? '');
  return values.map((_, at) => values.slice(0, at + 1).join(boxes.some(isSegment) ? '/' : ''));
}

/**
 * Gives text to an editor in a way in which it neither indents it nor closes its brackets. False if the editor takes
 * no such events.
 */
export function insertVerbatim(field: Element, text: string): boolean {
  const init = { bubbles: true, cancelable: true, composed: true };
  if (!field.closest('.monaco-editor')) {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    const isTaken = !field.dispatchEvent(new ClipboardEvent('paste', { ...init, clipboardData }));
    // An editor may instead move the focus to a box of its own, and expect the browser to paste there at once.
    return isTaken || (!isPlain(field) && document.execCommand('insertText', false, text));
  }
  // On a paste Monaco asks for the real clipboard. Chrome ends a real composition in a textarea with two events, of
  // which Monaco would take the first for one line of a longer text.
  for (const [type, data] of Object.entries({ compositionstart: '', compositionupdate: '_', compositionend: text }))
    field.dispatchEvent(new CompositionEvent(type, { ...init, data }));
  return true;
}

/** What an editor would put on the clipboard. The real clipboard is not touched. */
function copyFrom(field: Element): string {
  const clipboardData = new DataTransfer();
  field.dispatchEvent(new ClipboardEvent('copy', { clipboardData, bubbles: true, cancelable: true }));
  return clipboardData.getData('text/plain').replaceAll('\r\n', '\n');
}

const withoutSpaces = (text: string) => normalizeWhiteSpace(text).replaceAll(' ', '');

/** Lets the page finish with a key. False if the next key would go to a field that it is not meant for. */
export async function readyForKey(): Promise<boolean> {
  const previous = focusedElement();
  await waitForTimers(HANDLER_MS);
  const focused = focusedElement();
  if (!typing || !focused || !typing.boxes.every((box) => box.isConnected && (isPlain(box) || isSegment(box))))
    return focused !== undefined;
  if (focused !== previous && isPlain(focused)) focused.select();
  return typing.boxes.includes(focused);
}

export async function verifyValue(): Promise<ValueCheck> {
  const own = typing;
  if (!own) return 'same';
  // A framework puts its own value back in a task that the input event has queued.
  await nextTask();
  if (hasTimerWithin(HANDLER_MS)) await waitForTimers(HANDLER_MS);
  let result = compare(own);
  for (
    let frames = isCodeEditor(own.field) || isEditor(own.field) ? EDITOR_FRAMES : 0;
    result !== 'same' && result !== 'appended' && frames > 0;
    frames--
  ) {
    await nextFrame();
    result = compare(own);
  }
  if (result === 'completed') return result;
  own.listening.abort();
  typing = undefined;
  const { field, boxes, added, atCaret } = own;
  const held = fieldValueOf(field);
  if (result === 'same' && isPlain(field) && !isEditorInput(field) && boxes.length === 1 && !added && !atCaret && held)
    keepValue(field, { text: held, tentative: offersOptions(field) });
  return result === 'different' && own.outran ? 'outran' : result;
}

function compare(own: Typing): ValueCheck {
  const { field, before, expected, added, lastHeld } = own;
  const means = (held: string) =>
    held === expected || (!isMasked(field) && !isCodeEditor(field) && hasSameMeaning(expected, held));
  // A page may replace a field as it is typed into, or take it away once it is complete.
  const current = field.isConnected && (isPlain(field) || takesText(field)) ? field : focusedElement();
  if (!field.isConnected && lastHeld !== undefined && means(lastHeld)) return 'same';
  const copied = own.readByCopy ? copyFrom(field) : '';
  if (copied) return copied === expected ? 'same' : 'different';
  const held = current && readValue(current);
  if (held === undefined && closest(field, '[role=grid]'))
    return renderedText(current ?? field).includes(expected) ? 'same' : 'unchanged';
  if (held === undefined) return field.isConnected ? 'same' : 'unseen';
  if (added) {
    // Only the lines around the caret may be drawn, and those wrapped.
    const wanted = withoutSpaces(fieldValueOf(field) === undefined ? expected.slice(-DRAWN_CHARS) : expected);
    const isThere =
      wanted === '' || (withoutSpaces(held).includes(wanted) && (held !== before || lastHeld !== undefined));
    const keptOld = !own.atCaret && before.trim() !== '' && held.includes(before.trim()) && !means(held.trim());
    if (isThere) return keptOld ? 'appended' : 'same';
  }
  if ((current === field ? valuesOf(own) : [held]).some(means)) return 'same';
  if (isSegment(field) && Number(held) === Number(expected)) return 'same';
  if (isPlain(field) && field.selectionEnd === held.length && means(held.slice(0, field.selectionStart ?? 0)))
    return 'completed';
  return held === '' || held === before ? 'unchanged' : 'different';
}
