// What the person approves under `--confirm ask` is what happens: on pages, on the desktop and in flows. Every write
// is shown whole, with the place where it happens, and may then happen only there.
import type { Call, Intent, ShownSteps } from '../core/call.ts';
import { DeskhandError } from '../core/error.ts';
import { quote } from '../core/text.ts';

/** About a screen of text. Clients cut a longer question, or push its end out of sight. */
const MAX_ACTION_CHARS = 4000;

/** A site or a window. */
export interface Place {
  key: string;
  /** Follows the actions that happen there: `on shop.example`. */
  where: string;
  /** Names it in the choice to allow it always. Without a label, there is no such choice. */
  label?: string;
}

export interface PlannedStep {
  /** `click the button "Pay"`, with nothing clipped. Unset for a step that there is no need to show. */
  action?: string;
  /** The element that `action` names, if it is there already. */
  element?: string;
  place: Place;
}

/** The intent of a batch, from one entry for each of its steps. They are not `ordered` in a script, or if they repeat. */
export function batchIntent(steps: PlannedStep[], { ordered = true } = {}): Intent {
  const groups: { place: Place; actions: string[] }[] = [];
  for (const { action, place } of steps) {
    if (action === undefined) continue;
    const last = groups.at(-1);
    if (last?.place.key === place.key) last.actions.push(action);
    else groups.push({ place, actions: [action] });
  }
  if (groups.length === 0 && steps[0])
    return batchIntent([{ ...steps[0], action: 'read or wait' }], { ordered: false });
  const { key = '', label } = groups[0]?.place ?? {};
  const onePlace = groups.every(({ place }) => place.key === key);
  return {
    action: groups.map(({ actions, place }) => `${actions.join(', then ')} ${place.where}`.trim()).join('; then '),
    scope: onePlace && label !== undefined ? { key, label } : undefined,
    shown: {
      steps: steps.map(({ action, element, place }) => (action === undefined ? {} : { key: place.key, element })),
      ordered,
    },
  };
}

/** Adds the file that a call writes, unless the intent names it already. */
export function withFile(intent: Intent, path: string, overwrite = false): Intent {
  const saving = intent.action.includes(quote(path)) ? '' : `, and save the result as ${quote(path)}`;
  return { ...intent, action: `${intent.action}${saving}${overwrite ? ', replacing that file if it exists' : ''}` };
}

/** Where the intent says that the call acts. Undefined for one that is tied to no site or window. */
export function shownIn({ shown, scope }: Intent): ShownSteps | undefined {
  return shown ?? (scope && { steps: [{ key: scope.key }], ordered: false });
}

export function assertShowable({ action }: Intent): void {
  if (action.length <= MAX_ACTION_CHARS) return;
  throw new DeskhandError(
    'limit',
    `Nothing was done: the person must be shown all that this call does, which takes ${action.length} characters; the limit is ${MAX_ACTION_CHARS}.`,
    'Split it into calls with fewer steps, or with shorter scripts and values.',
  );
}

/** Call this just before a step acts. It throws unless the step was shown with this place, or that is always allowed. */
export function assertApproved({ granted }: Call, key: string, label: string): void {
  if (!granted || granted.has(key)) return;
  throw notAgreed(`The person has not agreed to actions on ${label} at this step.`);
}

export function notAgreed(message: string): DeskhandError {
  return new DeskhandError('refused', message, 'Make this step a call of its own, so that they are asked.');
}
