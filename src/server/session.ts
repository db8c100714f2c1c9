import { App } from '../app/app.ts';
import type { Settings } from '../core/settings/settings.ts';
import { Gate } from './gate.ts';
import { KeptAnswers } from './kept-answers.ts';

/** All that belongs to one client. Two sessions in one process share nothing. Making one starts nothing. */
export class Session {
  /** Those of the client, or of one shell command. They decide the tools on offer and the gate. */
  readonly settings: Settings;
  /** Its roots, secrets and refs, and its browsers with their selected tabs. */
  readonly app: App;
  /** What its person has agreed to. */
  readonly gate: Gate;
  readonly keptAnswers: KeptAnswers;

  constructor(settings: Settings, earlier?: Session) {
    this.settings = settings;
    this.app = earlier?.app ?? new App(settings);
    this.gate = new Gate(settings, earlier?.gate.granted);
    this.keptAnswers = earlier?.keptAnswers ?? new KeptAnswers();
  }

  /** This session as one shell command sees it: the same tabs and refs, under its own gate, folders and secrets. */
  forCommand(settings: Settings, caller: { pid: number; cwd: string }): Session {
    this.app.serveCommand(settings, caller);
    return new Session(settings, this);
  }
}
