import type { Point } from '../../../../core/geometry.ts';
import { SUPPORTED } from '../../capability.ts';
import type { KeyboardState } from '../input/keymap.ts';
import type { SessionBus } from '../transport/bus.ts';
import type { Scene, Shell, WindowCommand } from './shell.ts';

const EXTENSION = { destination: 'org.gnome.Shell', path: '/org/deskhand/Windows', interface: 'org.deskhand.Windows' };

/** Windows through our GNOME Shell extension, desktops/gnome. */
export class GnomeExtension implements Shell {
  readonly capabilities = { listAll: SUPPORTED, setBounds: SUPPORTED, setState: SUPPORTED };
  readonly #bus: SessionBus;

  /** Undefined if it is not running. */
  static async connect(bus: SessionBus): Promise<GnomeExtension | undefined> {
    const extension = new GnomeExtension(bus);
    return (await extension.scene().catch(() => undefined)) && extension;
  }

  private constructor(bus: SessionBus) {
    this.#bus = bus;
  }

  async scene(): Promise<Scene> {
    return JSON.parse(await this.#bus.call<string>(EXTENSION, 'Scene'));
  }

  coversPoint({ x, y }: Point): Promise<boolean> {
    return this.#bus.call(EXTENSION, 'CoversPoint', 'ii', x, y);
  }

  async keyboardState(): Promise<Partial<KeyboardState>> {
    return JSON.parse(await this.#bus.call<string>(EXTENSION, 'KeyboardState'));
  }

  async command(hwnd: number, command: WindowCommand): Promise<void> {
    await this.#bus.call(EXTENSION, 'Command', 'us', hwnd, JSON.stringify(command));
  }
}
