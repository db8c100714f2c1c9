import { App } from '../app/app.ts';
import type { Settings } from '../core/settings/settings.ts';
import { Gate } from './gate.ts';
import { KeptAnswers } from './kept-answers.ts';

/** All that belongs to one client. Two sessions in one process share nothing. Making one starts nothing. */
export class Session {
  /** Its settings, roots, secrets and refs, and its browsers with their selected tabs. */
  readonly app: App;
  /** What its person has agreed to. */
  readonly gate: Gate;
  readonly keptAnswers = new KeptAnswers();

  constructor(settings: Settings) {
    this.app = new App(settings);
    this.gate = new Gate(settings);
  }
}
