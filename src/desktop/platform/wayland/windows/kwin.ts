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
/** The script is unloaded after this, well before D-Bus would give up on its call. */
const IDLE_MS = 10_000;

/** The script's call to us. `reply` gives it the next request, or with an empty text ends it. */
interface Answer {
  scene: Scene;
  reply(json: string): void;
}

/** Windows through a KWin script, desktops/kwin, which stays loaded while it is in use. */
export class KWin implements Shell {
  readonly capabilities = { listAll: SUPPORTED, setBounds: SUPPORTED, setState: SUPPORTED };
  readonly #bus: SessionBus;
  readonly #queue = new Queue();
  /** The name under which it is loaded. */
  #script: string | undefined;
  #last: Answer | undefined;
  #onAnswer: ((answer: Answer) => void) | undefined;
  #idle: NodeJS.Timeout | undefined;

  static async connect(bus: SessionBus): Promise<KWin> {
    const kwin = new KWin(bus);
    await bus.listenTo(KWIN, ({ member, body: [script, json] = [] }, reply) => {
      if (member === 'Answer' && script === kwin.#script) kwin.#onAnswer?.({ scene: JSON.parse(String(json)), reply });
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

  /** Unloads the script. The next request loads it again. */
  async close(): Promise<void> {
    const script = this.#script;
    clearTimeout(this.#idle);
    this.#last?.reply('');
    this.#script = this.#last = undefined;
    // KWin or the bus may have gone.
    if (script) await this.#bus.call(SCRIPTING, 'unloadScript', 's', script).catch(() => {});
  }

  async #run(request: object): Promise<Scene> {
    using deadline = new Deadline(ANSWER_MS);
    return await this.#queue.run(deadline, async () => {
      clearTimeout(this.#idle);
      try {
        const { reply } = this.#last ?? (await this.#load(deadline));
        this.#last = undefined;
        const answer = this.#nextAnswer();
        reply(JSON.stringify(request));
        this.#last = await deadline.race(answer);
        this.#idle = setTimeout(() => this.close(), IDLE_MS).unref();
        return this.#last.scene;
      } catch (error) {
        await this.close();
        throw error;
      }
    });
  }

  async #load(deadline: Deadline): Promise<Answer> {
    const script = `deskhand-${randomUUID()}`;
    const file = join(runtimeFolder(), `${script}.js`);
    const source = readFileSync(runtimePath('desktops', 'kwin', 'windows.js'), 'utf8');
    writeFileSync(file, `const caller = ${JSON.stringify({ script, address: this.#bus.name })};\n${source}`);
    this.#script = script;
    const first = this.#nextAnswer();
    try {
      await this.#bus.call(SCRIPTING, 'loadScript', 'ss', file, script);
      // A script's number can be another's too, so it is not run by that. This starts all that do not yet run.
      for (;;) {
        await this.#bus.call(SCRIPTING, 'start');
        const answer = await deadline.atMost(RETRY_MS, first);
        if (answer) return answer;
      }
    } finally {
      rmSync(file);
    }
  }

  #nextAnswer(): Promise<Answer> {
    return new Promise((resolve) => {
      this.#onAnswer = resolve;
    });
  }
}
