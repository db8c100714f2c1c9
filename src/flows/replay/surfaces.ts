import type { App } from '../../app/app.ts';
import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import type { FlowStep } from '../format.ts';
import type { Evidence, StepOptions, StepWork, Surface } from './surface.ts';
import { Tabs } from './tabs.ts';
import { Windows } from './windows.ts';

/** Sends each step to the browser or the desktop. */
export class Surfaces implements Surface {
  readonly #tabs: Surface;
  readonly #windows: Surface;
  #last: Surface | undefined;

  constructor(app: App, profile: string) {
    this.#tabs = new Tabs(app, profile);
    this.#windows = new Windows(app);
  }

  get url(): string | undefined {
    return this.#tabs.url;
  }

  run(step: FlowStep, call: Call, options: StepOptions, work: StepWork): Promise<void> {
    this.#last = step.on === 'desktop' ? this.#windows : this.#tabs;
    return this.#last.run(step, call, options, work);
  }

  async endRow(): Promise<void> {
    await Promise.all([this.#tabs.endRow(), this.#windows.endRow()]);
  }

  /** A page behind a dialog, or a window that has gone, gives none. The failure is reported all the same. */
  async evidence(call: Call): Promise<Evidence> {
    try {
      return (await this.#last?.evidence(call)) ?? {};
    } catch (error) {
      if (error instanceof DeskhandError) return {};
      throw error;
    }
  }
}
