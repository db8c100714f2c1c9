import { DeskhandError } from '../../core/error.ts';
import type { Point } from '../../core/geometry.ts';
import type { DesktopContext } from '../context.ts';
import type { Space } from '../coordinates.ts';
import { Desktop } from '../desktop.ts';
import { requireCapability } from '../platform/capability.ts';
import type { Located } from '../reading/located.ts';

const FIELD_ROLES = ['textbox', 'searchbox', 'combobox', 'spinbutton'];

/** How a call names a place. With none of `x`, `ref` and `text`, it is the pointer's position. */
export interface TargetQuery {
  x?: number;
  y?: number;
  space?: Space;
  ref?: string;
  text?: string;
  hwnd?: number;
}

/** `window` is the one that the input is meant for, if the call implies one. The rest is set for a ref or text. */
export interface ResolvedTarget extends Partial<Located> {
  point: Point;
}

/** Finds the place that a call names. It sends no input. */
export async function resolveTarget(desktop: DesktopContext, query: TargetQuery): Promise<ResolvedTarget> {
  const { x, y, space, ref, text, hwnd } = query;
  if ((x === undefined) !== (y === undefined)) throw new DeskhandError('bad_argument', 'x and y: expected both.');
  if ([x, ref, text].filter((given) => given !== undefined).length > 1) {
    throw new DeskhandError('bad_argument', 'Expected only one of x,y and ref and text.');
  }
  if (ref !== undefined || text !== undefined) {
    return (await import('../reading/locate.ts')).locate(desktop, { ref, text, hwnd });
  }
  const mapped =
    x === undefined || y === undefined
      ? { point: await pointerPosition(desktop) }
      : await desktop.app.use(Desktop).coordinates.resolve(desktop, { x, y }, space);
  const intended = hwnd ?? mapped.hwnd;
  return { point: mapped.point, window: intended === undefined ? undefined : await desktop.window(intended) };
}

export function pointerPosition({ platform }: DesktopContext): Promise<Point> {
  requireCapability(platform.input.capabilities.pointerPosition);
  return platform.input.pointerPosition();
}

export function isFieldRole(role = ''): boolean {
  return FIELD_ROLES.includes(role);
}
