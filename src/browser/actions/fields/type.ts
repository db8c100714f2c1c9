// Types text, and reads it back.
import { DeskhandError } from '../../../core/error.ts';
import type { TypingPlan, ValueCheck } from '../../../injected/actions/protocol.ts';
import type { ElementHandle } from '../../documents/documents.ts';
import { tryInDocument } from '../../documents/frames.ts';
import { describeForAgent, type Located } from '../../targets.ts';
import { deliver } from '../input/deliver.ts';
import { chordEvents, type Keystroke, sendKeys } from '../input/keyboard.ts';
import { chordFor, keyFor } from '../input/keys.ts';
import type { PageAction } from '../page-action.ts';

/** Longer text is inserted at once, as by an input method. */
const MAX_KEYS = 300;

interface TypeOptions {
  secret: boolean;
  /** Gets the field ready for a second try. Text at the caret has none, since it would go in twice. */
  prepareAgain?(): Promise<unknown>;
}

/** False if a dialog opened or the tab closed on the way. */
export async function typeInto(action: PageAction, field: Located, plan: TypingPlan, options: TypeOptions) {
  const { secret, prepareAgain } = options;
  const input = { document: field.document, id: plan.id };
  const { tab } = action;
  if (plan.passwordName !== undefined)
    tab.app.secrets.enterPassword(plan.text, { name: plan.passwordName, page: tab.url });
  // A page may log or send what a field holds after each key, and the start of a secret would not be masked there.
  const first: TypingPlan = secret && plan.method === 'keys' ? { ...plan, method: 'insert' } : plan;
  try {
    let result = await typeAndVerify(action, input, first, secret);
    // Some masks understand only one character at a time, and some need time for each.
    const needsKeys = first.method === 'insert' && !plan.editor && (result === 'different' || result === 'unchanged');
    if (prepareAgain && plan.text && (needsKeys || (result === 'outran' && plan.method !== 'paced'))) {
      await prepareAgain();
      result = await typeAndVerify(action, input, { ...plan, method: 'paced', clear: 'selection' }, secret);
    }
    if (result === 'appended') action.call.notices.push('The text is typed, and what was there before still shows.');
    if (result === undefined || result === 'same' || result === 'appended') return true;
    if (result === false) return false;
    throw await failureOf(action, field, input, result);
  } catch (error) {
    action.rethrowUnlessInterrupted(error);
    return false;
  }
}

/** Undefined if the page has begun to navigate, and false if a dialog opened or the tab closed. */
async function typeAndVerify(action: PageAction, input: ElementHandle, plan: TypingPlan, secret: boolean) {
  const { document } = input;
  const verify = () =>
    action.settler.unlessNavigating(tryInDocument(document, action.call, () => document.call('verifyValue')));
  if (!(await enterText(action, input, plan, secret))) return false;
  const press = (chord: string) => sendKeys(action, chordEvents(chordFor(chord), plan.mac));
  if (plan.readByCopy && !(await press('Control+a'))) return false;
  const result = await verify();
  if (plan.readByCopy && !(await press('ArrowRight'))) return false;
  return result === 'completed' ? (await press('Delete')) && verify() : result;
}

/** Sends the text in the plan's way, and checks nothing. False if a dialog opened or the tab closed. */
export async function enterText(action: PageAction, { document, id }: ElementHandle, plan: TypingPlan, secret = false) {
  const { text, mac, clear, method, editor } = plan;
  const chord = (name: string) => chordEvents(chordFor(name), mac);
  // As keys, a tab would move the focus and a line break could send the form.
  const isKey = (character: string) => /^\P{C}$/u.test(character);
  const strokesFor = (character: string): Keystroke[] =>
    isKey(character) ? chordEvents({ key: keyFor(character), modifiers: [] }, mac) : [character];
  const clearing = [
    ...(clear === 'all' ? chord('Control+a') : []),
    ...(clear === 'all' || (clear === 'selection' && (!text || method === 'keys')) ? chord('Backspace') : []),
  ];
  // Some pages look at a field or at the caret only when a key goes down or comes up. This one types nothing.
  const wake = chord('Shift');
  if (method === 'verbatim') {
    let taken = text === '';
    if (!(await sendKeys(action, [...clearing, ...wake]))) return false;
    const inserting = async () => (taken ||= await document.call('insertVerbatim', id, text));
    return (await deliver(action, () => [inserting()])) && (taken || sendKeys(action, [text]));
  }
  if (method === 'composed') return sendKeys(action, [...clearing, ...(text ? [{ composing: '_' }, text] : [])]);
  if (method === 'paced' && text && text.length <= MAX_KEYS) {
    for (const character of text) {
      if (!(await sendKeys(action, strokesFor(character)))) return false;
      const asking = tryInDocument(document, action.call, () => document.call('readyForKey'));
      if (!(await action.settler.unlessNavigating(asking))) break;
    }
    return true;
  }
  if (method === 'keys' && text.length <= MAX_KEYS)
    return sendKeys(action, [...clearing, ...[...text].flatMap(strokesFor)]);
  const last = [...text.slice(-2)].at(-1) ?? '';
  if (!text) return sendKeys(action, clearing);
  if (editor) return sendKeys(action, [...clearing, ...wake, text, ...wake]);
  if (secret || method !== 'insert' || !isKey(last)) return sendKeys(action, [...clearing, text, ...wake]);
  const [down, up] = chordEvents({ key: keyFor(last), modifiers: [] }, mac);
  return sendKeys(action, down && up ? [...clearing, { ...down, text: undefined }, text, up] : [...clearing, text]);
}

async function failureOf({ tab }: PageAction, field: Located, { document, id }: ElementHandle, result: ValueCheck) {
  const named = describeForAgent(field);
  if (result === 'unchanged')
    return new DeskhandError('not_actionable', `The page did not let ${named} take the text.`);
  if (result === 'unseen') return new DeskhandError('unverified', `${named} left the page as it was typed into.`);
  const line = await document.call('describeElement', id);
  const held = line ? tab.documents.render([{ ...line, document }]) : '';
  return new DeskhandError('not_actionable', `The page altered the text as it was typed: ${held}`);
}
