import type { TargetSetup } from '../browser/tabs/target.ts';
import screenScript from '../injected/profiles/screen.ts?script';
import type { ProfileRecord } from './record.ts';
import { RegionalOverrides } from './regional.ts';

/** Typical of a desktop computer that is located by Wi-Fi. */
const ACCURACY_METRES = 100;

/** The part of an identity that flags and environment variables can set. A window without automation gets only this. */
export function identityLaunch({ identity, force_dark }: ProfileRecord): { flags: string[]; env: NodeJS.ProcessEnv } {
  const { locale, languages, timezone } = identity;
  return {
    flags: [
      `--lang=${locale}`,
      `--accept-lang=${languages}`,
      ...(force_dark ? ['--force-dark-mode', '--enable-features=WebContentsForceDark'] : []),
    ],
    // On Linux, Chrome takes its language from the environment and not from --lang.
    env: { TZ: timezone, LANGUAGE: locale.replaceAll('-', '_') },
  };
}

/** Gives each page, frame and worker the identity before its first script. */
export function identitySetup({ identity, force_dark }: ProfileRecord, remote: boolean): TargetSetup {
  const { languages, screen, viewport, location } = identity;
  const source = `{const frozen = ${JSON.stringify(screen)};${screenScript}}`;
  const regional = new RegionalOverrides(identity);
  return (target) => {
    const { session, type } = target;
    regional.follow(target);
    if (remote) session.post('Network.setUserAgentOverride', { userAgent: '', acceptLanguage: languages.join() });
    if (type !== 'page' && type !== 'iframe') return undefined;
    if (force_dark) {
      session.post('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value: 'dark' }] });
      session.post('Emulation.setAutoDarkModeOverride', { enabled: true });
    }
    if (type === 'iframe')
      return session.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true });
    const metrics = { ...viewport, screenWidth: screen.width, screenHeight: screen.height };
    return Promise.all([
      session.send('Emulation.setDeviceMetricsOverride', { ...metrics, deviceScaleFactor: 1, mobile: false }),
      // With no position given, the page is told that there is none, and never the real one.
      session.send('Emulation.setGeolocationOverride', location ? { ...location, accuracy: ACCURACY_METRES } : {}),
    ]);
  };
}
