// What the person has answered to the desktop's dialog, kept in Deskhand's home.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { homeFolder } from '../../../../core/settings/home.ts';
import type { Settings } from '../../../../core/settings/settings.ts';

export class Consent {
  readonly #settings: Settings;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** The person has pressed Stop, or has said no. */
  get stopped(): boolean {
    return existsSync(this.#file('stopped'));
  }

  /** With it the desktop starts a session without asking. */
  get token(): string | undefined {
    return existsSync(this.#file('token')) ? readFileSync(this.#file('token'), 'utf8') : undefined;
  }

  remember(token: string): void {
    writeFileSync(this.#file('token'), token, { mode: 0o600 });
  }

  stop(): void {
    writeFileSync(this.#file('stopped'), '');
    rmSync(this.#file('token'), { force: true });
  }

  resume(): void {
    rmSync(this.#file('stopped'), { force: true });
  }

  #file(name: string): string {
    return join(homeFolder(this.#settings, 'wayland'), name);
  }
}
