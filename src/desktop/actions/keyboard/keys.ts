import { DeskhandError } from '../../../core/error.ts';
import { type Chord, parseChord } from '../../../core/keys.ts';
import type { DesktopContext } from '../../context.ts';
import { describeSubject } from '../answer.ts';
import { refuseUnreachable } from '../guards.ts';
import type { KeysResult } from '../result.ts';
import { focusWindow } from '../windows.ts';
import { chordsBeforeText, chordsToClear, focusField, readValue } from './field.ts';
import {
  type KeyboardQuery,
  type KeyboardTarget,
  requireResponding,
  resolveKeyboardTarget,
  subjectOf,
  whileFocused,
} from './target.ts';
import { isKnownTextEntry } from './text-entry.ts';
import { Typing, toTypeable } from './type.ts';

/** These move the caret or the focus, and press no button. */
const NAVIGATION_KEY = /^(Arrow.+|Page.+|Home|End|Tab)$/;

export interface Keys {
  /** In a named field, an empty text with no chord clears the field. */
  text?: string;
  /** Pressed after the text. */
  chord?: Chord;
  /** The pause between characters. */
  delayMs?: number;
}

/** Focuses the target, types the text and presses the chord. */
export async function sendKeys(desktop: DesktopContext, query: KeyboardQuery, keys: Keys): Promise<KeysResult> {
  const { text, chord } = keys;
  const clearing = query.ref !== undefined && text === '' && !chord;
  const { target, responding } = await desktop.withInputLock(async () => {
    const target = await resolveKeyboardTarget(desktop, query);
    return { target, responding: await focusAndSend(desktop, target, keys, clearing) };
  });
  return {
    action: 'keys',
    subject: subjectOf(target),
    characters: text === undefined ? undefined : [...text].length,
    chord,
    clearing,
    value: target.field && (await readValue(desktop, target.field)),
    unresponsive: responding ? [] : [target.window],
  };
}

/** Returns false if the program stopped responding after a chord. */
async function focusAndSend(
  desktop: DesktopContext,
  target: KeyboardTarget,
  { text = '', chord, delayMs }: Keys,
  clearing: boolean,
): Promise<boolean> {
  const { hwnd, window, field } = target;
  desktop.call.recordTarget(describeSubject(subjectOf(target)));
  if (!window) refuseUnreachable(desktop, 'The focus is on no window');
  if (hwnd === undefined && text) throw new DeskhandError('not_actionable', 'No window has the focus.', 'Pass hwnd.');
  // Whatever can be refused is worked out before any input is sent.
  const firstChords = field && clearing ? chordsToClear(field) : field && text ? chordsBeforeText(field) : [];
  const programs = window ? [window.processName, window.className] : [];
  const typing = new Typing(desktop, target, toTypeable(desktop.app.secrets.fill(text, { programs })));

  if (window && (await desktop.platform.windows.focused()) !== hwnd) await focusWindow(desktop, window);
  await requireResponding(desktop, target);
  if (field) await focusField(desktop, field);
  let responding = true;
  for (const each of firstChords) responding = await press(desktop, target, parseChord(each, 'keys'));
  try {
    await typing.run({ delayMs, chordFollows: chord !== undefined });
    return chord ? await press(desktop, target, chord) : responding || text !== '';
  } catch (cause) {
    throw typing.withProgress(cause);
  }
}

/** Returns false if the program did not respond afterwards. */
async function press(desktop: DesktopContext, target: KeyboardTarget, chord: Chord): Promise<boolean> {
  const { platform, pacing, call } = desktop;
  const { hwnd, window } = target;
  const { key = '', modifiers } = chord;
  if (key === 'Enter' || modifiers.includes('alt')) await pacing.waitForValidation(call.deadline);
  const paced = window && modifiers.length === 0 && !NAVIGATION_KEY.test(key) && !isKnownTextEntry(desktop, target);
  const keys = [key === 'Enter' ? '\n' : key];
  if (paced) await pacing.waitBeforeKeys(window, keys, call.deadline);
  await platform.input.prepareKeyboard('', call.deadline);
  await whileFocused(desktop, target, () => platform.input.press(chord, call.deadline));
  call.recordInput('yes');
  const responding = hwnd === undefined || (await desktop.inputAcknowledged(hwnd));
  if (paced && responding) pacing.recordKeys(window, keys);
  return responding;
}
