import type { Settings } from '../../../core/settings/settings.ts';
import { hostOf } from '../../../policy/hosts.ts';

/** Features that make background requests, or show a bubble over the page. */
const FEATURES_OFF = [
  'AimEnabled',
  'AutofillServerCommunication',
  'CertificateTransparencyComponentUpdater',
  'DialMediaRouteProvider',
  'GlobalMediaControls',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PasswordLeakDetection',
  'PrivacySandboxSettings4',
  'Translate',
];

/** For the services that no flag turns off. Chrome blocks port 1 as unsafe, so no request is made. */
const NOWHERE = 'http://127.0.0.9:1';

/** The flags for every launch, with or without automation. Logins last only if these stay the same. */
export function profileFlags(userDataDir: string): string[] {
  return [
    `--user-data-dir=${userDataDir}`,
    // Whether the keyring is reachable depends on the client's environment, and cookies encrypted with its key are lost without it.
    '--password-store=basic',
    '--use-mock-keychain',
    // Chrome keeps session cookies only when it is to restore the session.
    '--restore-last-session',
    '--hide-crash-restore-bubble',
    // Local storage, where many sites keep a login, is then written after a second and not after five or more.
    '--enable-aggressive-domstorage-flushing',
    '--no-first-run',
    '--no-default-browser-check',
    '--disable-search-engine-choice-screen',
    '--disable-background-networking',
    '--disable-breakpad',
    '--disable-client-side-phishing-detection',
    '--disable-component-update',
    '--disable-default-apps',
    '--disable-domain-reliability',
    '--disable-field-trial-config',
    '--disable-sync',
    '--metrics-recording-only',
    '--no-pings',
    `--gaia-url=${NOWHERE}`,
    `--gcm-checkin-url=${NOWHERE}`,
    `--component-updater=url-source=${NOWHERE}`,
    `--disable-features=${FEATURES_OFF}`,
    // Chrome under an elevated parent, and Edge under a compatibility layer, would restart and lose the pipe.
    ...(process.platform === 'win32' ? ['--do-not-de-elevate', '--edge-skip-compat-layer-relaunch'] : []),
    // Chrome refuses to start as root with its sandbox.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
}

export function automationFlags(headless: boolean): string[] {
  return [
    '--remote-debugging-pipe',
    // The agent's tabs are in the background, and must run as if they were in front.
    '--disable-background-timer-throttling',
    '--disable-backgrounding-occluded-windows',
    '--disable-renderer-backgrounding',
    '--disable-ipc-flooding-protection',
    '--disable-hang-monitor',
    '--disable-back-forward-cache',
    '--disable-component-extensions-with-background-pages',
    '--disable-prompt-on-repost',
    '--disable-smooth-scrolling',
    // Input to a page that has not yet painted would otherwise be dropped.
    '--allow-pre-commit-input',
    '--disable-features=PaintHolding',
    // These load hidden pages of the browser's own, which doubles the work of a start.
    '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI',
    // Reusing a frame for its site's next page saves a fifth of a navigation's work.
    '--disable-features=RenderDocument',
    // After a click or a key, the page's tasks would wait for the next frame.
    '--disable-features=DeferRendererTasksAfterInput',
    // The tab strip and the tool bar would otherwise be drawn again for each frame of their animations. Pages keep theirs.
    '--animation-duration-scale=0',
    // A screenshot then takes one frame fewer.
    '--enable-features=CDPScreenshotNewSurface',
    ...(headless ? ['--headless', '--mute-audio', '--window-size=1280,900'] : []),
  ];
}

/** CDP cannot intercept a WebSocket, so refused hosts are also made to fail DNS resolution. */
export function hostFlags({ onlyHost, blockHost }: Pick<Settings, 'onlyHost' | 'blockHost'>): string[] {
  const spellings = (hosts: string[]) =>
    hosts
      .map((host) => hostOf(host).replace(/[[\]]/g, ''))
      .flatMap((host) => [host, `*.${host}`, `${host}.`, `*.${host}.`]);
  const rules =
    onlyHost.length > 0
      ? ['MAP * ~NOTFOUND', ...spellings(onlyHost).map((host) => `EXCLUDE ${host}`)]
      : spellings(blockHost).map((host) => `MAP ${host} ~NOTFOUND`);
  return rules.length > 0 ? [`--host-resolver-rules=${rules}`] : [];
}

/** Chrome reads only the last of a repeated flag, so lists of features are joined into one. */
export function joinFeatureLists(flags: string[]): string[] {
  const lists = ['--disable-features=', '--enable-features='];
  const joined = lists.flatMap((list) => {
    const features = flags.filter((flag) => flag.startsWith(list)).map((flag) => flag.slice(list.length));
    return features.length > 0 ? [list + features.join()] : [];
  });
  return [...flags.filter((flag) => !lists.some((list) => flag.startsWith(list))), ...joined];
}
