// Finds what a step names. Nothing here sends input.
import { codeOf, DeskhandError } from '../../core/error.ts';
import type { Point } from '../../core/geometry.ts';
import type { ActedOn } from '../../steps/acted-on.ts';
import type { Step } from '../../steps/step.ts';
import { Desktop } from '../desktop.ts';
import { pointerPosition } from '../info.ts';
import { locate } from '../reading/locate.ts';
import type { Located } from '../reading/located.ts';
import type { Batch } from './batch/batch.ts';

const FIELD_ROLES = ['textbox', 'searchbox', 'combobox', 'spinbutton'];
/** How long a step waits for a target that an earlier step may still bring. */
const APPEAR_MS = 3000;
const POLL_MS = 50;

export type TargetQuery = Pick<Step, 'x' | 'y' | 'space' | 'ref' | 'text' | 'label' | 'role' | 'within' | 'timeout_ms'>;

/** `window` is the one that the input is meant for, if the step implies one. The rest is set for a named target. */
export interface ResolvedTarget extends Partial<Located> {
  point: Point;
}

export function namesControl({ ref, text, label, role }: TargetQuery): boolean {
  return (ref ?? text ?? label ?? role) !== undefined;
}

export function namesPlace(query: TargetQuery): boolean {
  return namesControl(query) || (query.x ?? query.y) !== undefined;
}

export function checkTarget({ x, y, ref, text, label }: TargetQuery): void {
  if ((x === undefined) !== (y === undefined)) throw new DeskhandError('bad_argument', 'x and y: expected both.');
  if ([x, ref, text, label].filter((given) => given !== undefined).length > 1) {
    throw new DeskhandError('bad_argument', 'Expected only one of x,y and ref and text and label.');
  }
}

/** With no target it is the pointer's position. */
export async function resolveTarget(batch: Batch, query: TargetQuery): Promise<ResolvedTarget> {
  if (namesControl(query)) return resolveControl(batch, query);
  const { desktop } = batch;
  const { x, y, space } = query;
  const mapped =
    x === undefined || y === undefined
      ? { point: await pointerPosition(desktop) }
      : await desktop.app.use(Desktop).coordinates.resolve(desktop, { x, y }, space);
  const named = await batch.working.resolve();
  return { point: mapped.point, window: named ?? (mapped.hwnd ? await desktop.window(mapped.hwnd) : undefined) };
}

export async function resolveControl(batch: Batch, query: TargetQuery): Promise<Located> {
  const { desktop, options } = batch;
  const { ref, text, label, role, within, timeout_ms = batch.hasActed ? APPEAR_MS : 0 } = query;
  // A ref says which window it is in. Only a single tool's hwnd can contradict it.
  if (ref !== undefined) return locate(desktop, { ref, hwnd: options.wholeScreen ? options.hwnd : undefined });
  // Recognition finds what a tree leaves out, but is slow, and what is about to appear is most often in the tree.
  let tries = 0;
  for (const end = performance.now() + timeout_ms; ; await desktop.call.deadline.sleep(POLL_MS)) {
    const window = await (options.wholeScreen ? batch.working.resolve() : batch.window());
    const isLast = performance.now() >= end;
    try {
      const found = await locate(desktop, {
        text,
        label,
        role,
        within,
        hwnd: window?.hwnd,
        quick: !isLast && tries++ === 0,
      });
      if (isLast || !found.control?.states.includes('disabled')) return { ...found, window: found.window ?? window };
    } catch (error) {
      if (codeOf(error) !== 'not_found') throw error;
      // The window may have closed, or opened a dialog, during the search.
      if (isLast && (await batch.working.follow())?.hwnd === window?.hwnd) throw error;
    }
  }
}

export function actedOn({ ref, locator, password }: ResolvedTarget): ActedOn | undefined {
  if (ref === undefined || !locator) return undefined;
  return { ref, locator, ...(password && { password }) };
}

export function isFieldRole(role = ''): boolean {
  return FIELD_ROLES.includes(role);
}

export function refuseDisabled({ control, label }: ResolvedTarget): void {
  if (control?.states.includes('disabled')) throw new DeskhandError('not_actionable', `${label} is disabled.`);
}
