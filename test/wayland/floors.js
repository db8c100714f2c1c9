// The least that the benchmark's work takes on this desktop: its protocol alone, with no check, wait or answer of ours.
import assert from 'node:assert/strict';
import { time } from '../../scripts/bench/measure.ts';
import { Deadline } from '../../src/core/deadline.ts';
import { Registry } from '../../src/desktop/platform/atspi/registry.ts';
import { Compositor } from '../../src/desktop/platform/wayland/compositor.ts';
import { routesFor } from '../../src/desktop/platform/wayland/desktops.ts';
import { programHasRead } from '../../src/desktop/platform/wayland/input/acknowledgements.ts';
import { tap } from '../../src/desktop/platform/wayland/input/keyboard.ts';

const LEFT_BUTTON = 0x110;

/** Input counts until the editor has handled it. `clear` and `check` are those of the typing that it is compared with. */
export async function floors({ runs, stage, processId, pointFor, text, clear, check }) {
  Object.assign(process.env, stage.server.env);
  using deadline = new Deadline(300_000);
  const compositor = await Compositor.connect(process.env.WAYLAND_DISPLAY);
  const registry = new Registry({ busAddress: async () => undefined, screenCoordinates: false });
  const routes = await routesFor(compositor, { home: stage.server.home }, registry);
  const { devices } = await routes.seat.acquire(deadline);
  const [output] = await compositor.outputs();
  const keystrokes = await devices.keystrokes([...text], 'shortcut');
  async function handled() {
    await devices.flush();
    await routes.seat.delivered();
    return programHasRead(processId, registry, deadline);
  }
  try {
    return {
      '200 characters': await time(runs, {
        before: clear,
        work() {
          for (const keystroke of keystrokes) tap(devices, keystroke);
          return handled();
        },
        check,
      }),
      Click: await time(runs, {
        async work(run) {
          await devices.move(pointFor(run));
          for (const down of [true, false]) devices.button(LEFT_BUTTON, down);
          return handled();
        },
        check: (isHandled) => assert.ok(isHandled),
      }),
      Screenshot:
        stage.givesPictures === false
          ? undefined
          : await time(runs, {
              work: () => routes.frames.frame(output, deadline),
              check: ({ width }) => assert.equal(width, output.width),
            }),
    };
  } finally {
    registry.close();
    await routes.close();
    compositor.wire.close();
  }
}
