import { renderLine } from '../elements/line.ts';
import type { Locator } from '../elements/locator.ts';

/** An element that a step acted on. The ref ends with its document or window; the locator does not. */
export interface ActedOn {
  ref: number;
  locator: Locator;
  /** It is a password field, so what was typed into it is never kept. */
  password?: boolean;
}

/** `@6 [button] "Sign in"` */
export function describeElement({ ref, locator: { role, name } }: ActedOn): string {
  return renderLine({ depth: 0, ref, role, name });
}
