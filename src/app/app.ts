import { messageOf } from '../core/error.ts';
import type { Settings } from '../core/settings/settings.ts';
import { RefCounter } from '../elements/refs.ts';
import { Files } from '../policy/files.ts';
import { Secrets } from '../policy/secrets.ts';

/** A part that is made on first use and lasts until the session ends: the browsers, the desktop, the text reader. */
export interface Service {
  /** Must finish within 1.5 s and leave no process behind. */
  close?(): Promise<void> | void;
}

/** What the tools and domains of one client's session share. Making one starts nothing and locks nothing. */
export class App {
  readonly settings: Settings;
  readonly files: Files;
  readonly secrets: Secrets;
  readonly refs = new RefCounter();
  readonly #services = new Map<unknown, Service>();
  #callerPid = process.pid;

  constructor(settings: Settings) {
    this.settings = settings;
    this.files = new Files(settings);
    this.secrets = new Secrets(settings.secrets);
    if (settings.visionApiKey) this.secrets.mask(settings.visionApiKey);
  }

  /** The process whose ancestors' windows get no input: this one, or the shell command that a session is serving. */
  get callerPid(): number {
    return this.#callerPid;
  }

  /** Takes on a shell command's folders and secrets. Commands must come one at a time. */
  serveCommand(settings: Settings, { pid, cwd }: { pid: number; cwd: string }): void {
    this.secrets.load(settings.secrets);
    this.files.serveCommand(settings, cwd);
    this.#callerPid = pid;
  }

  /** The one instance of a service: `app.use(Browsers)`. Its constructor must be cheap. */
  use<T extends object>(kind: new (app: App) => T & Service): T {
    if (!this.#services.has(kind)) this.#services.set(kind, new kind(this));
    return this.#services.get(kind) as T;
  }

  async close(): Promise<void> {
    const outcomes = await Promise.allSettled([...this.#services.values()].map(async (service) => service.close?.()));
    for (const outcome of outcomes) {
      if (outcome.status === 'rejected') console.error(`deskhand: ${this.secrets.redact(messageOf(outcome.reason))}`);
    }
  }
}
