import type { Point } from '../../../core/geometry.ts';
import type { Button, Modifier } from '../platform.ts';
import type { Held, Request } from './system.ts';

/** Follows the requests, since a button or key stays down when the process that pressed it ends. */
export class HeldInput {
  readonly #buttons = new Set<Button>();
  readonly #modifiers = new Set<Modifier>();
  #origin: Point | undefined;

  /** Undefined if nothing is down. */
  get held(): Held | undefined {
    if (this.#buttons.size + this.#modifiers.size === 0) return undefined;
    return { buttons: [...this.#buttons], modifiers: [...this.#modifiers], origin: this.#origin };
  }

  /** A press counts from when it is asked for, and a release from when it is done. */
  note({ method, args: [what, down] }: Request, phase: 'asked' | 'done'): void {
    if (method === 'movePointer' && this.#buttons.size === 0) this.#origin = what as Point;
    if (phase !== (down ? 'asked' : 'done')) return;
    const change = down ? 'add' : 'delete';
    if (method === 'button') this.#buttons[change](what as Button);
    if (method === 'holdModifiers') for (const modifier of what as Modifier[]) this.#modifiers[change](modifier);
  }
}
