// What steps are about to do, for the person who is asked. Nothing here sends input, or clips what the agent gave.
import type { Intent } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import { chordName, parseChord } from '../../core/keys.ts';
import { quote } from '../../core/text.ts';
import { batchIntent, type Place, type PlannedStep } from '../../policy/approval.ts';
import { isPlaceholder } from '../../policy/secrets.ts';
import { describePoint, gestureVerb } from '../../steps/desktop/text.ts';
import { fieldTarget, type Step } from '../../steps/step.ts';
import type { Batch } from './batch/batch.ts';
import { resolveLaunch } from './launch/launch.ts';
import { dragKey, launchKey, placeOf, titleKey } from './places.ts';
import { gestureOf, resolvePointerTarget } from './pointer/click.ts';
import { resolveDrag } from './pointer/drag.ts';
import { checkHitTarget } from './pointer/hit-target.ts';
import { namesControl, type ResolvedTarget, resolveControl } from './target.ts';
import { actionOf, windowOfStep } from './window-step.ts';

const WINDOW_ACTIONS = {
  activate: 'take the focus',
  close: 'press Close',
  maximize: 'press Maximize',
  minimize: 'press Minimize',
  restore: 'press Restore',
};
const SCRIPT_PLACE = /\bh\.(launch|window)\(\s*(?:\{\s*["']?(?:app|path|window)["']?\s*:\s*)?(["'`])([^"'`\\]+)\2/g;

const launchedPlace = (step: Pick<Step, 'app' | 'path'>): Place => ({ key: launchKey(step), where: 'in its window' });
const titledPlace = (title: string): Place => ({
  key: titleKey(title),
  where: `in the window that has ${quote(title)} in its title by then`,
});

/** One entry for each step. */
export async function planSteps(batch: Batch, steps: Step[]): Promise<PlannedStep[]> {
  const planner = new Planner(batch, steps.length === 1);
  const planned: PlannedStep[] = [];
  for (const step of steps) planned.push(await planner.plan(step));
  return planned;
}

/** A script may act in the window that it begins in, and in those that it names in full. */
export async function scriptIntent(batch: Batch, script: string): Promise<Intent> {
  const named = [...script.matchAll(SCRIPT_PLACE)].map(([, op, , name = '']) =>
    op === 'launch'
      ? { action: `let them launch ${quote(name)} and act`, place: launchedPlace({ app: name }) }
      : { action: 'let them act', place: titledPlace(name) },
  );
  const place = placeOf(await batch.window().catch((error) => (named.length > 0 ? undefined : Promise.reject(error))));
  return batchIntent([{ action: `run the steps ${quote(script)}`, place }, ...named], { ordered: false });
}

/** Follows the window through a list, as far as that can be known before any of it has run. */
class Planner {
  readonly #batch: Batch;
  /** A single step whose target is missing is refused at once. In a list, an earlier step may yet bring it. */
  readonly #isSingle: boolean;
  #place: Place | undefined;
  /** Set for one step, a drag into another window. */
  #dropPlace: Place | undefined;
  /** The steps are in a window that is not open yet, so their targets cannot be looked at. */
  #isAhead = false;

  constructor(batch: Batch, isSingle: boolean) {
    this.#batch = batch;
    this.#isSingle = isSingle;
  }

  async plan(step: Step): Promise<PlannedStep> {
    const action = await this.#describe(step);
    if (action === undefined) return { place: this.#place ?? placeOf(this.#batch.working.current) };
    this.#place ??= placeOf(await this.#batch.window());
    const place = this.#dropPlace ?? this.#place;
    this.#dropPlace = undefined;
    return { action: step.submit ? `${action} and press Enter` : action, place };
  }

  async #describe(step: Step): Promise<string | undefined> {
    const { op, text = '', key, repeat = 1 } = step;
    const pressing = key && `press ${chordName(parseChord(key, 'key'))}${repeat > 1 ? ` ${repeat} times` : ''}`;
    if (op === 'window' || (step.window !== undefined && step.state !== 'hidden')) await this.#enterWindow(step);
    switch (op) {
      case 'launch':
        return this.#launch(step);
      case 'window':
        return WINDOW_ACTIONS[actionOf(step) ?? 'activate'];
      case 'menu':
        return `choose ${quote(text)} from the menu`;
      case 'press':
        return pressing;
      case 'type':
      case 'fill': {
        const target = fieldTarget(step);
        const field = namesControl(target)
          ? await this.#find(step, (batch) => resolveControl(batch, target))
          : undefined;
        const values = (step.values ?? [text]).map((each) => describeValue(each, field)).join(', ');
        const into = namesControl(target) ? ` into ${describeTarget(target, field)}` : '';
        return `${op === 'fill' ? 'put' : 'type'} ${values}${into}${pressing ? ` and ${pressing}` : ''}`;
      }
      case 'click':
      case 'scroll': {
        const target = await this.#find(step, (batch) => resolvePointerTarget(batch, step));
        return `${gestureVerb(gestureOf(step)).present} ${describeTarget(step, target)}`;
      }
      case 'drag':
        return this.#drag(step);
      default:
        // A reading matters only if a later step uses its value.
        return step.as && `read ${describeTarget(step)} as ${quote(`\${${step.as}}`)}`;
    }
  }

  async #launch(step: Step): Promise<string> {
    const { application, path } = await resolveLaunch(this.#batch.desktop, step);
    [this.#place, this.#isAhead] = [launchedPlace(step), true];
    if (!path) return `start ${quote(application?.name ?? '')}`;
    return `open ${quote(path)}${application ? ` with ${quote(application.name)}` : ''}`;
  }

  async #enterWindow(step: Step): Promise<void> {
    if (this.#isAhead && (step.window ?? step.hwnd) === undefined) return;
    const window = await this.#orAbsent(windowOfStep(this.#batch, step), step.op === 'wait');
    if (window) this.#batch.working.choose(window);
    [this.#place, this.#isAhead] = [window ? placeOf(window) : titledPlace(step.window ?? ''), !window];
  }

  async #drag(step: Step): Promise<string> {
    const { from, to, to_x, to_y, dx = 0, dy = 0, button = 'left', modifiers = [] } = step;
    let end: ResolvedTarget | undefined;
    const start = await this.#find(step, async (batch) => {
      const ends = await resolveDrag(batch, step);
      end = { ...ends[1], window: await checkHitTarget(batch.desktop, { point: ends[1].point }) };
      return ends[0];
    });
    const how = [
      button !== 'left' && ` with the ${button} button`,
      modifiers.length > 0 && ` with ${modifiers.join('+')}`,
    ];
    const offset = !end && (dx || dy) ? ` and ${dx},${dy} further` : '';
    const other = end && placeOf(end.window).key !== this.#place?.key ? placeOf(end.window) : undefined;
    const destination = `${describeTarget({ text: to, x: to_x, y: to_y }, end)}${offset}`;
    const dragging = `drag${how.filter(Boolean).join('')} from ${describeTarget({ ...step, text: from }, start)}`;
    if (!other || !this.#place) return `${dragging} to ${destination}`;
    // A drag into another window is allowed only for this pair, and is never remembered.
    this.#dropPlace = { key: dragKey(this.#place.key, other.key), where: other.where };
    return `${dragging} ${this.#place.where} to ${destination}`;
  }

  /** The step's target if it is there already. Its window becomes the place. */
  async #find<T extends ResolvedTarget>(step: Step, resolve: (batch: Batch) => Promise<T>): Promise<T | undefined> {
    if (this.#isAhead && step.ref === undefined) return undefined;
    const batch = this.#batch;
    const target = await this.#orAbsent(resolve(batch));
    if (!target) return undefined;
    const window = target.window ?? (await checkHitTarget(batch.desktop, target));
    if (window) batch.working.choose(window);
    [this.#place, this.#isAhead] = [placeOf(window), false];
    return target;
  }

  #orAbsent<T>(finding: Promise<T>, mayCome = !this.#isSingle): Promise<T | undefined> {
    return finding.catch((error) => (mayCome && error instanceof DeskhandError ? undefined : Promise.reject(error)));
  }
}

/** By role and name, without the ref, which means nothing to the person. One that is not there yet, as it was given. */
function describeTarget({ ref, text, label, role, within, x, y }: Partial<Step>, found?: ResolvedTarget): string {
  const name = text ?? label ?? ref;
  const position = x === undefined || y === undefined ? 'what is there' : describePoint({ x, y });
  const given = name === undefined ? (role ?? position) : quote(name);
  const shown = found ? (found.label?.replace(/^@\d+ /, '') ?? describePoint(found.point)) : given;
  return within ? `${shown} within ${quote(within)}` : shown;
}

/** A password is not shown, but the name of a secret is. */
function describeValue(text: string, field: ResolvedTarget | undefined): string {
  return field?.password && !isPlaceholder(text) ? `${text.length} characters` : quote(text);
}
