// The window that a run's desktop steps work in.
import type { App } from '../../app/app.ts';
import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import { pictureForModel } from '../../core/pictures/fit.ts';
import { quote } from '../../core/text.ts';
import { withRunner } from '../../desktop/actions/index.ts';
import { Desktop } from '../../desktop/desktop.ts';
import type { FlowStep } from '../format.ts';
import { EVIDENCE_CHARS, type Evidence, type StepOptions, type StepWork, type Surface } from './surface.ts';

export class Windows implements Surface {
  readonly #app: App;
  #hwnd: number | undefined;

  constructor(app: App) {
    this.#app = app;
  }

  async run({ op, action, program }: FlowStep, call: Call, { lines }: StepOptions, work: StepWork): Promise<void> {
    const choosesWindow = op === 'launch' || (op === 'window' && action !== 'close');
    // What happens to have the focus is no place for a row's text.
    if (this.#hwnd === undefined && !choosesWindow && op !== 'window' && op !== 'wait')
      throw new DeskhandError('not_found', 'The step has no window: a launch or window step must come before it.');
    const options = { hwnd: choosesWindow ? undefined : this.#hwnd, snapshot: lines };
    await withRunner(this.#app, call, options, async ({ driver }) => {
      try {
        await work(driver, false);
      } finally {
        const place = driver.place();
        this.#hwnd = place?.surface === 'desktop' ? place.hwnd : undefined;
      }
      const place = driver.place();
      if (program === undefined || place?.surface !== 'desktop' || place.program === program) return;
      const cause = `The window ${quote(place.title)} belongs to ${quote(place.program)}, and not to ${quote(program)}.`;
      throw new DeskhandError('not_found', cause, undefined, { sent: 'no' });
    });
  }

  endRow(): void {
    this.#hwnd = undefined;
  }

  async evidence(call: Call): Promise<Evidence> {
    const app = this.#app;
    const hwnd = this.#hwnd;
    if (hwnd === undefined) return {};
    const read = await withRunner(app, call, { hwnd, snapshot: false }, ({ driver }) =>
      driver.perform({ op: 'snapshot', max_chars: EVIDENCE_CHARS }, false),
    );
    const shot = await app
      .use(Desktop)
      .inspect(call, async (desktop) => desktop.captureIfAllowed(await desktop.window(hwnd)));
    const picture = shot && (await pictureForModel(shot.bitmap));
    return {
      snapshot: read.kind === 'read' ? String(read.value) : undefined,
      picture: picture && { data: picture.data, mimeType: picture.mimeType },
    };
  }
}
