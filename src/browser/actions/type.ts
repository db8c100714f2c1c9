import { codeOf, DeskhandError } from '../../core/error.ts';
import type { Filling } from '../../injected/actions/protocol.ts';
import type { ElementHandle } from '../documents/documents.ts';
import { tryInDocument } from '../documents/frames.ts';
import {
  hasTarget,
  type Located,
  locate,
  mention,
  noteTarget,
  readTarget,
  retryUntilActionable,
  type Target,
} from '../targets.ts';
import { click, pressOn } from './click.ts';
import { chordEvents, keyboard, type Stroke } from './input.ts';
import { chordFor, keyFor } from './keys.ts';
import type { Action } from './page-action.ts';

/** Longer text goes in at once, but for its last character. */
const MOST_KEYS = 300;
/** How often a slider is looked at on its way. */
const MOST_ROUNDS = 12;

export async function type(
  action: Action,
  target: Target,
  given: string,
  submit = false,
): Promise<{ element: Located; done: string }> {
  const { tab, call } = action;
  const [{ element, named }, { text, filling }] = await retryUntilActionable(tab, call, async () => {
    const query = readTarget(target);
    // A ref says where the field is, so that can be got ready while its name is on the way.
    const known = typeof query === 'number' ? action.documents.element(query) : undefined;
    const naming = locate(tab, target, call).then((element) => {
      noteTarget(tab, element, call);
      return { element, named: mention(tab, element) };
    });
    return Promise.all([naming, prepare(action, known ?? (await naming).element, given)]);
  });
  let going = filling !== undefined;
  if (filling?.next === 'type') going = await typeInto(action, element, filling, tab.app.secrets.hasPlaceholder(given));
  else if (filling?.next === 'click') going = await toggle(action, element, text);
  else if (filling?.next === 'choose') going = await choose(action, element, text, filling.open);
  else if (filling?.next === 'slide') going = await slide(action, element, filling.to);
  else call.recordInput('yes');
  // A choice often decides what the next field offers, while typing is waited for only at the end.
  if (going && filling?.next !== 'type') await action.settler.settle().catch((error) => action.endedBy(error));
  if (going && submit && !tab.dialog && !element.document.gone) await press(action, 'Enter');
  return { element, done: `${filling?.next === 'type' ? 'Typed into' : 'Set'} ${named}` };
}

/** There is no filling if the page answered the new value with a dialog. */
async function prepare(action: Action, element: ElementHandle, given: string) {
  const { call } = action;
  const text = await withSecrets(action, element, given.replace(/\r\n?/g, '\n'));
  await action.begin(element);
  const filling = await element.document.call('prepare', element.id, text).catch((error: unknown) => {
    if (codeOf(error) === 'unavailable') call.recordInput('unknown');
    return void action.endedBy(error);
  });
  return { text, filling };
}

/** A secret goes only to a host that is named for it, and the host is that of the field's own frame. */
async function withSecrets({ tab }: Action, { document }: ElementHandle, text: string): Promise<string> {
  const { secrets } = tab.app;
  if (!secrets.hasPlaceholder(text)) return text;
  const { origin } = await document.call('documentInfo');
  return secrets.fill(text, { host: URL.parse(origin)?.hostname ?? '' });
}

async function typeInto(
  action: Action,
  element: Located,
  filling: Filling & { next: 'type' },
  secret: boolean,
): Promise<boolean> {
  const { tab, call } = action;
  const { document } = element;
  const { id, text, mac } = filling;
  if (filling.password !== undefined) maskPassword(action, filling.password, text);
  const keys = (chord: string) => chordEvents(chordFor(chord), mac);
  // A page may log or send what it holds after each key, and the start of a secret would not be recognised there.
  const whole = secret && !filling.boxed && filling.keys !== 'none';
  const send = async (interest: typeof filling.keys) => {
    const characters = filling.editor || interest === 'none' ? [] : [...text.slice(-MOST_KEYS - 1)];
    const byKey = interest === 'each' && text.length <= MOST_KEYS ? characters : characters.slice(-1);
    const atOnce = text.slice(0, text.length - byKey.join('').length);
    const sent = await keyboard(action, [
      // An editor keeps a selection of its own, and shows only part of its text to the document.
      ...(filling.editor ? keys('Control+a') : []),
      ...(!filling.empty && (!text || interest === 'each' || filling.editor) ? keys('Backspace') : []),
      ...(atOnce && filling.composed ? [{ composing: '_' }] : []),
      ...(atOnce ? [atOnce] : []),
      // As keys, a tab would move the focus and a line break could send the form.
      ...byKey.flatMap((each): Stroke[] =>
        /^\P{C}$/u.test(each) ? chordEvents({ key: keyFor(each), modifiers: [] }, mac) : [each],
      ),
      // For a page that looks at a field only when a key comes up.
      ...(whole && interest === 'none' ? keys('End') : []),
    ]);
    return (
      sent && action.settler.unlessNavigating(tryInDocument(document, call, () => document.call('outcome', id, text)))
    );
  };
  try {
    if (filling.outcome) call.recordInput('yes');
    let outcome = filling.outcome ?? (await send(whole ? 'none' : filling.keys));
    if ((outcome === 'other' || outcome === 'unchanged') && (whole || filling.keys === 'some') && !filling.editor) {
      // Some masks understand only one character at a time.
      await document.call('prepare', id, text);
      filling.empty = false;
      outcome = await send('each');
    }
    if (outcome === 'unchanged') {
      throw new DeskhandError('not_actionable', `The page did not let ${mention(tab, element)} take the text.`);
    }
    if (outcome === 'other') await noteOther(action, element, id);
    return outcome !== false;
  } catch (error) {
    action.endedBy(error);
    return false;
  }
}

/** Hiding a plain word wherever it stands would garble the page, so that is hidden only where a form has sent it. */
function maskPassword({ tab: { app } }: Action, name: string, text: string): void {
  if (text.length >= 6 && !/^\p{L}{1,12}$/u.test(text)) app.secrets.mask(text);
  else if (name && text.length >= 4) app.secrets.mask(`${name}=${text}`);
}

async function noteOther({ call, documents }: Action, { document }: Located, id: number): Promise<void> {
  const line = await document.call('describeElement', id);
  if (line)
    call.notices.push(`The page altered the text as it was typed: ${documents.render([{ ...line, document }])}`);
}

async function toggle(action: Action, element: Located, text: string): Promise<boolean> {
  const { tab, call } = action;
  const { document } = element;
  const id = await document.call('fieldOf', element.id);
  // A box in a mixed state may need two clicks.
  for (let clicks = element.line.states?.includes('mixed') ? 2 : 1; clicks > 0; clicks--) {
    if (!(await retryUntilActionable(tab, call, () => pressOn(action, { document, id })))) return false;
    const isSet = async () =>
      !(await action.settler.unlessNavigating(
        tryInDocument(document, call, () => document.call('stillNeedsToggle', id, text)),
      ));
    if (await isSet()) return true;
    await action.settler.settle();
    if (await isSet()) return true;
  }
  throw new DeskhandError(
    'not_actionable',
    `${mention(tab, element)} was clicked, but the page did not let it change.`,
  );
}

/** A select that the page draws itself. */
async function choose(action: Action, element: Located, text: string, open: boolean): Promise<boolean> {
  const { tab, call } = action;
  const { document } = element;
  const field = { document, id: await document.call('fieldOf', element.id) };
  if (!open && !(await retryUntilActionable(tab, call, () => pressOn(action, field)))) return false;
  await action.settler.settle();
  const id = await retryUntilActionable(tab, call, () => document.call('optionFor', field.id, text));
  await click(action, { ref: `@${action.documents.refOf({ document, id })}` });
  return !tab.dialog;
}

/** A slider that the page draws itself. One press of an arrow key shows how far each goes. */
async function slide(action: Action, element: Located, to: number): Promise<boolean> {
  const position = () => element.document.call('sliderValue', element.id);
  let at = await position();
  for (let round = 0, step = Math.abs(to - at); at !== to && round < MOST_ROUNDS; round++) {
    const presses = Math.min(Math.round(Math.abs(to - at) / step), MOST_KEYS);
    const key = chordEvents(chordFor(to > at ? 'ArrowUp' : 'ArrowDown'), false);
    if (!presses) break;
    if (!(await keyboard(action, Array(presses).fill(key).flat()))) return false;
    await element.document.call('nextFrame');
    const from = at;
    at = await position();
    if (at === from) break;
    if (round === 0) step = Math.abs(at - from);
  }
  if (at === to) return true;
  throw new DeskhandError(
    'not_actionable',
    `The arrow keys took ${mention(action.tab, element)} to ${at}, not to ${to}.`,
  );
}

export async function press(action: Action, key: string, target: Target = {}): Promise<string> {
  const { tab, call, documents } = action;
  const chord = chordFor(key);
  const element = hasTarget(target)
    ? await retryUntilActionable(tab, call, () => locate(tab, target, call))
    : undefined;
  await action.begin(element, element ? undefined : await focusedDocument(action));
  if (element) noteTarget(tab, element, call);
  await element?.document.call('focus', element.id);
  const mac = chord.modifiers.length > 0 && (await documents.main.call('documentInfo')).mac;
  await keyboard(action, chordEvents(chord, mac));
  if (/^(Arrow|Page|Home|End| )/.test(chord.key.key)) action.settler.expectFrame();
  // A character may be part of a password.
  const shown = chord.key.key.length > 2 || chord.modifiers.some((name) => name !== 'Shift');
  return `Pressed ${shown ? [...chord.modifiers, chord.key.key].join('+') : 'the key'}`;
}

async function focusedDocument({ documents, tab }: Action) {
  let document = documents.main;
  while (tab.frames.all().length > 1) {
    const line = await document.call('describeFocused');
    const inner = line?.role === 'iframe' && line.id && (await documents.inside({ document, id: line.id }));
    if (!inner) break;
    document = inner;
  }
  return document;
}
