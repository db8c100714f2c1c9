import type { Extensions } from 'x11';
import type { Point } from '../../../../core/geometry.ts';
import type { Button, Direction } from '../../platform.ts';
import type { XConnection } from '../connection.ts';

const BUTTON_PRESS = 4;
const BUTTON_RELEASE = 5;
const MOTION = 6;
/** Chromium takes two presses in one millisecond for one press that was reported twice. */
const CLICK_GAP_MS = 2;
const BUTTONS: Record<Button, number> = { left: 1, middle: 2, right: 3 };
const WHEEL: Record<Direction, number> = { up: 4, down: 5, left: 6, right: 7 };

/** Moves and clicks through XTEST. Each request is carried out before any that follows it, so none is waited for. */
export class Pointer {
  readonly #connection: XConnection;
  readonly #xtest: Extensions['xtest'];

  constructor(connection: XConnection, xtest: Extensions['xtest']) {
    this.#connection = connection;
    this.#xtest = xtest;
  }

  async position(): Promise<Point> {
    const { rootX, rootY } = await this.#connection.request(this.#connection.x.QueryPointer, this.#connection.root);
    return { x: rootX, y: rootY };
  }

  move({ x, y }: Point): void {
    this.#xtest.FakeInput(MOTION, 0, 0, this.#connection.root, x, y);
  }

  button(button: Button, down: boolean, click = 1): void {
    const delay = down && click > 1 ? CLICK_GAP_MS : 0;
    this.#xtest.FakeInput(down ? BUTTON_PRESS : BUTTON_RELEASE, BUTTONS[button], delay, 0, 0, 0);
  }

  scroll(direction: Direction, notches: number): void {
    for (let notch = 0; notch < notches; notch++) {
      for (const type of [BUTTON_PRESS, BUTTON_RELEASE]) this.#xtest.FakeInput(type, WHEEL[direction], 0, 0, 0, 0);
    }
  }

  /** The server ignores the release of a button that XTEST does not hold, so the person's own mouse is not touched. */
  releaseAll(): void {
    for (const button of ['left', 'middle', 'right'] as const) this.button(button, false);
  }
}
