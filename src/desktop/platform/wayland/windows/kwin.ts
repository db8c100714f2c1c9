import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Deadline } from '../../../../core/deadline.ts';
import { Queue } from '../../../../core/queue.ts';
import { runtimePath } from '../../../../core/shipped/runtime.ts';
import { SUPPORTED } from '../../capability.ts';
import { runtimeFolder } from '../compositor.ts';
import type { SessionBus } from '../transport/bus.ts';
import type { Scene, Shell, WindowCommand } from './shell.ts';

export const KWIN = 'org.kde.KWin';
const SCRIPTING = { destination: KWIN, path: '/Scripting', interface: 'org.kde.kwin.Scripting' };
const ANSWER_MS = 10_000;
const RETRY_MS = 500;

/** Windows through a KWin script, which is loaded for each request and answers with a call to us. */
export class KWin implements Shell {
  readonly capabilities = { listAll: SUPPORTED, setBounds: SUPPORTED, setState: SUPPORTED };
  readonly #bus: SessionBus;
  readonly #script = readFileSync(runtimePath('desktops', 'kwin', 'windows.js'), 'utf8');
  readonly #queue = new Queue();
  readonly #waiting = new Map<unknown, (answer: Scene) => void>();

  static async connect(bus: SessionBus): Promise<KWin> {
    const kwin = new KWin(bus);
    await bus.listenTo(KWIN, ({ member, body: [name, json] = [] }) => {
      if (member === 'Answer') kwin.#waiting.get(name)?.(JSON.parse(String(json)));
    });
    return kwin;
  }

  private constructor(bus: SessionBus) {
    this.#bus = bus;
  }

  scene(): Promise<Scene> {
    return this.#run({});
  }

  async command(hwnd: number, command: WindowCommand): Promise<void> {
    await this.#run({ hwnd, ...command });
  }

  async #run(request: object): Promise<Scene> {
    using deadline = new Deadline(ANSWER_MS);
    return await this.#queue.run(deadline, async () => {
      const name = `deskhand-${randomUUID()}`;
      const file = join(runtimeFolder(), `${name}.js`);
      const answer = new Promise<Scene>((resolve) => this.#waiting.set(name, resolve));
      writeFileSync(
        file,
        `const request = ${JSON.stringify({ ...request, name, from: this.#bus.name })};\n${this.#script}`,
      );
      try {
        await this.#bus.call(SCRIPTING, 'loadScript', 'ss', file, name);
        // A script's number can be another's too, so it is not run by that. This starts all that do not yet run.
        for (;;) {
          await this.#bus.call(SCRIPTING, 'start');
          const scene = await deadline.atMost(RETRY_MS, answer);
          if (scene) return scene;
        }
      } finally {
        this.#waiting.delete(name);
        rmSync(file);
        await this.#bus.call(SCRIPTING, 'unloadScript', 's', name);
      }
    });
  }
}
