// Types a text field's new value, and reads it back.
import { DeskhandError } from '../../core/error.ts';
import type { TypingPlan } from '../../injected/actions/protocol.ts';
import { tryInDocument } from '../documents/frames.ts';
import { describeForAgent, type Located } from '../targets.ts';
import { chordEvents, type Keystroke, sendKeys } from './input/keyboard.ts';
import { chordFor, keyFor } from './input/keys.ts';
import type { PageAction } from './page-action.ts';

/** Longer text is inserted at once, as by an input method. */
const MAX_KEYS = 300;

/** The text goes in key by key, or is inserted at once. */
type Method = 'keys' | 'insert' | 'secret';

/** False if a dialog opened or the tab closed on the way. */
export async function typeInto(action: PageAction, field: Located, plan: TypingPlan, secret: boolean) {
  const { call } = action;
  const { document } = field;
  const { id, text } = plan;
  if (plan.passwordName !== undefined) maskPassword(action, plan.passwordName, text);
  // A page may log or send what a field holds after each key, and the start of a secret would not be masked there.
  const firstTry: Method = secret && !plan.oneOfSeveral ? 'secret' : plan.hearsKeys ? 'keys' : 'insert';
  const typeAndVerify = async (how: Method, empty: boolean) =>
    (await sendKeys(action, keystrokes({ ...plan, empty }, how))) &&
    action.settler.unlessNavigating(tryInDocument(document, call, () => document.call('verifyValue', id, text)));
  try {
    let result = await typeAndVerify(firstTry, plan.empty);
    if (result && result !== 'same' && firstTry !== 'keys' && !plan.editor) {
      // Some masks understand only one character at a time.
      await document.call('prepareField', id, text);
      result = await typeAndVerify('keys', false);
    }
    if (result === 'unchanged')
      throw new DeskhandError('not_actionable', `The page did not let ${describeForAgent(field)} take the text.`);
    if (result === 'reformatted' || result === 'different') await reportAltered(action, field, id, result);
    return result !== false;
  } catch (error) {
    action.rethrowUnlessInterrupted(error);
    return false;
  }
}

function keystrokes({ text, mac, empty, editor, composed }: TypingPlan, how: Method): Keystroke[] {
  const chord = (name: string) => chordEvents(chordFor(name), mac);
  // As keys, a tab would move the focus and a line break could send the form.
  const isKey = (character: string) => /^\P{C}$/u.test(character);
  const keyEvents = (character: string) => chordEvents({ key: keyFor(character), modifiers: [] }, mac);
  const clear = [
    // An editor keeps a selection of its own, and shows only part of its text to the document.
    ...(editor ? chord('Control+a') : []),
    ...(!empty && (!text || how === 'keys' || editor) ? chord('Backspace') : []),
  ];
  if (how === 'keys' && !editor && text.length <= MAX_KEYS)
    return [...clear, ...[...text].flatMap((each): Keystroke[] => (isKey(each) ? keyEvents(each) : [each]))];
  const insert: Keystroke[] = text ? [...(composed ? [{ composing: '_' }] : []), text] : [];
  // Some pages look at a field only when a key goes down or comes up. A secret's last character is not shown to them.
  if (how === 'secret') return [...clear, ...insert, ...chord('End')];
  const last = [...text.slice(-2)].at(-1) ?? '';
  const [down, up] = !editor && isKey(last) ? keyEvents(last) : [];
  return down && up ? [...clear, { ...down, text: undefined }, ...insert, up] : [...clear, ...insert];
}

/** Also refuses a `{{NAME}}` that is no secret's. */
function maskPassword({ tab }: PageAction, name: string, text: string): void {
  tab.app.secrets.enterPassword(text, { name, page: tab.url });
}

/** Other punctuation or case is worth a notice. Other letters or digits mean that the fill has failed. */
async function reportAltered(action: PageAction, { document }: Located, id: number, how: 'reformatted' | 'different') {
  const line = await document.call('describeElement', id);
  const message = `The page altered the text as it was typed: ${line ? action.tab.documents.render([{ ...line, document }]) : ''}`;
  if (how === 'different') throw new DeskhandError('not_actionable', message);
  action.call.notices.push(message);
}
