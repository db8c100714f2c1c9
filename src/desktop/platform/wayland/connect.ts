import { DeskhandError, messageOf } from '../../../core/error.ts';
import type { Settings } from '../../../core/settings/settings.ts';
import { Registry } from '../atspi/registry.ts';
import type { Platform } from '../platform.ts';
import { WaylandAccessibility } from './accessibility.ts';
import { WaylandCapture } from './capture/capture.ts';
import { Compositor } from './compositor.ts';
import { routesFor } from './desktops.ts';
import { WaylandInput } from './input/input.ts';
import { WaylandWindows } from './windows/windows.ts';

const ACCESSIBILITY = { busAddress: async () => undefined, screenCoordinates: false };

export async function connect(display: string, settings: Settings): Promise<Platform> {
  const compositor = await Compositor.connect(display).catch((cause) => {
    throw new DeskhandError('unavailable', `Cannot reach WAYLAND_DISPLAY=${display}: ${messageOf(cause)}.`);
  });
  const registry = new Registry(ACCESSIBILITY);
  const routes = await routesFor(compositor, settings, registry).catch((error) => {
    compositor.wire.close();
    throw error;
  });
  const windows = new WaylandWindows(compositor, routes.shell);
  const accessibility = new WaylandAccessibility({ ...ACCESSIBILITY, popups: () => windows.popups() });
  return {
    get alive() {
      return compositor.wire.alive && routes.alive();
    },
    windows,
    capture: new WaylandCapture(compositor, windows, routes.frames),
    input: new WaylandInput(routes.seat, windows, registry, accessibility),
    accessibility,
    // The compositor releases the keys and buttons of a device that goes away.
    async close() {
      accessibility.close();
      registry.close();
      await routes.close();
      compositor.wire.close();
    },
  };
}
