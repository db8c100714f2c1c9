import { DeskhandError } from '../core/error.ts';
import type { Settings } from '../core/settings/settings.ts';
import { Consent } from '../desktop/platform/wayland/portal/consent.ts';

export function run(words: string[], settings: Settings): void {
  if (words.length > 0) throw new DeskhandError('bad_argument', 'deskhand resume takes no arguments.');
  const consent = new Consent(settings);
  const { stopped } = consent;
  consent.resume();
  console.log(
    stopped
      ? 'The desktop will ask you again the next time that Deskhand needs it.'
      : `Remote control has not been stopped for ${settings.home}.`,
  );
}
