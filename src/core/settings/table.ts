import { isSessionName } from './session-name.ts';

export interface Setting<T> {
  /** The environment name after `DESKHAND_`. The flag is the key in kebab case. */
  env: string;
  kind: 'switch' | 'value' | 'list';
  /** Parses the given values (none when unset). On bad input, throws an error whose message says what was expected. */
  read(given: string[]): T;
  /** The default, in words. */
  defaultText: string;
  help: string;
  /** Another environment variable, read when the `DESKHAND_` one is not set. */
  envAlias?: string;
  /** It has no flag, because other programs can read a process's arguments. */
  envOnly?: boolean;
}

type Extra = Pick<Setting<unknown>, 'envAlias' | 'envOnly'>;

export const GROUPS = ['desktop', 'browser', 'flows', 'profiles', 'devtools'] as const;
export type Group = (typeof GROUPS)[number];
const BROWSERS = ['chrome', 'edge', 'brave', 'chromium'] as const;
const DEFAULT_GROUPS: Group[] = ['desktop', 'browser', 'flows'];

export function readSwitch(given: string): boolean {
  if (/^(1|true|yes|on)$/i.test(given)) return true;
  if (/^(0|false|no|off)$/i.test(given)) return false;
  throw new Error('true or false');
}

function setting<T>(env: string, defaultText: string, help: string, read: (given?: string) => T, extra?: Extra) {
  return { env, kind: 'value', defaultText, help, read: (given) => read(given.at(-1)), ...extra } satisfies Setting<T>;
}

function text(env: string, defaultText: string, help: string, extra?: Extra): Setting<string | undefined> {
  return setting(env, defaultText, help, (given) => given, extra);
}

function toggle(env: string, help: string, extra?: Extra): Setting<boolean> {
  return { ...setting(env, 'off', help, (given) => readSwitch(given ?? 'off'), extra), kind: 'switch' };
}

function list(env: string, help: string): Setting<string[]> {
  return { env, kind: 'list', defaultText: 'none', help, read: (given) => given };
}

function choice<const T extends string>(env: string, values: [T, ...T[]], help: string, extra?: Extra): Setting<T> {
  return setting(env, values[0], help, (given: string = values[0]) => oneOf(values, given), extra);
}

function oneOf<T extends string>(values: readonly T[], given: string): T {
  const value = values.find((each) => each === given.toLowerCase());
  if (value === undefined) throw new Error(`one of ${values.join(', ')}`);
  return value;
}

function count(env: string, defaultValue: number, max: number, help: string, extra?: Extra): Setting<number> {
  const read = (given = String(defaultValue)) => {
    if (!/^\d+$/.test(given) || Number(given) > max) throw new Error(`a whole number up to ${max}`);
    return Number(given);
  };
  return setting(env, String(defaultValue), help, read, extra);
}

function readGroups(given = DEFAULT_GROUPS.join()): ReadonlySet<Group> {
  const words = given.toLowerCase().split(/[\s,]+|(?=\+)/);
  const groups = new Set(words[0]?.startsWith('+') ? DEFAULT_GROUPS : []);
  for (const word of words.filter(Boolean)) {
    const named = GROUPS.filter((group) => word === 'all' || group === word.replace(/^\+/, ''));
    if (named.length === 0) throw new Error(`all, or a list of ${GROUPS.join(', ')}; a leading + adds to the default`);
    for (const group of named) groups.add(group);
  }
  return groups;
}

/** Every setting, once. The flags, the environment, `--help` and the reference all come from here. */
export const SETTINGS = {
  confirm: choice(
    'CONFIRM',
    ['token', 'ask', 'off'],
    'What a write needs: token (the agent passes confirm:true), ask (you approve it), or off (nothing). ' +
      '--confirm-write and NUPHUS_MCP_CONFIRM_WRITE=1 mean token',
  ),
  readOnly: toggle('READ_ONLY', 'Hide and refuse every tool that writes'),
  tools: setting(
    'TOOLS',
    'desktop,browser,flows',
    'Tool groups to offer: a list of desktop, browser, flows, profiles and devtools, or all. A leading + adds to the default',
    readGroups,
  ),
  home: text('HOME', "the system's data folder", 'Folder for profiles, trash, downloads, output and the log'),
  session: setting(
    'SESSION',
    'default',
    'The session that shell commands share, with its tabs and refs',
    (given = 'default') => {
      if (!isSessionName(given)) throw new Error('a name of up to 40 letters, digits, - and _');
      return given.toLowerCase();
    },
  ),
  allowPath: list('ALLOW_PATHS', 'A folder whose files tools may read and write'),
  headless: {
    ...setting('HEADLESS', 'only when there is no display', 'Run the browser without a window', (given) =>
      given === undefined ? undefined : readSwitch(given),
    ),
    kind: 'switch',
  } satisfies Setting<boolean | undefined>,
  browserPath: text('BROWSER_PATH', 'the first found of Chrome, Edge, Chromium and Brave', 'The browser to launch'),
  attach: setting(
    'ATTACH',
    'none',
    'Use your everyday browser, with its logins, through its remote-debugging switch: chrome, edge, brave or chromium',
    (given) => (given === undefined ? undefined : oneOf(BROWSERS, given)),
  ),
  cdpUrl: text('CDP_URL', 'none', 'Attach to the running browser at this http or ws address', {
    envAlias: 'NUPHUS_MCP_BROWSER_CDP_URL',
  }),
  attachExePath: text(
    'ATTACH_EXE_PATH',
    'none',
    'The executable of the browser to attach to, used to find it when its port changes',
    {
      envAlias: 'NUPHUS_BROWSER_EXE_PATH',
    },
  ),
  attachName: text(
    'ATTACH_NAME',
    'none',
    'The name of the browser to attach to, used in messages and to find it again',
    {
      envAlias: 'NUPHUS_BROWSER_NAME',
    },
  ),
  attachUserDataDir: text(
    'ATTACH_USER_DATA_DIR',
    'none',
    'The user-data folder of the browser to attach to, used to find its port',
    {
      envAlias: 'NUPHUS_BROWSER_USER_DATA_DIR',
    },
  ),
  allowPrivateNav: toggle('ALLOW_PRIVATE_NAV', 'Let the browser open all private address ranges', {
    envAlias: 'NUPHUS_MCP_ALLOW_PRIVATE_NAV',
  }),
  privateHost: list('PRIVATE_HOSTS', 'An intranet host that the browser may open'),
  onlyHost: list('ONLY_HOSTS', 'Let the browser load only these hosts and their subdomains'),
  blockHost: list('BLOCK_HOSTS', 'Block this host and its subdomains in the browser'),
  trustCertificate: list('TRUST_CERTIFICATES', 'A host whose TLS certificate is accepted even if it is invalid'),
  allowCookieImport: list('ALLOW_COOKIE_IMPORT', 'A domain whose cookies may be imported from your installed browser'),
  allowOwnWindows: toggle('ALLOW_OWN_WINDOWS', "Let input reach the MCP client's own windows"),
  proxyEchoUrl: setting(
    'PROXY_ECHO_URL',
    'https://ipinfo.io/json',
    "The service that reports a proxy's exit IP address and location",
    (given = 'https://ipinfo.io/json') => given,
  ),
  effectTimeoutMs: count('EFFECT_TIMEOUT_MS', 3000, 45_000, 'The longest wait for a page to settle after an action', {
    envAlias: 'NUPHUS_MCP_EFFECT_TIMEOUT_MS',
  }),
  secrets: text(
    'SECRETS',
    'none',
    'A dotenv file: NAME=value, with NAME_HOSTS or NAME_APPS to say where it may be typed',
  ),
  modelsDir: text('MODELS_DIR', 'the bundled models', 'Folder of text and icon models', {
    envAlias: 'NUPHUS_MODELS_DIR',
  }),
  yoloModelUrl: text('YOLO_MODEL_URL', 'none', 'Where to download an icon model', {
    envAlias: 'NUPHUS_MCP_YOLO_MODEL_URL',
  }),
  yoloModelSha256: text('YOLO_MODEL_SHA256', 'none', 'The SHA-256 of the icon model; required for the download'),
  noModelDownload: toggle('NO_MODEL_DOWNLOAD', 'Never download a model', { envAlias: 'NUPHUS_MCP_NO_MODEL_DOWNLOAD' }),
  visionApiKey: text('VISION_API_KEY', 'none', 'The API key for desktop_vision', {
    envAlias: 'NUPHUS_MCP_VISION_API_KEY',
    envOnly: true,
  }),
  visionModel: text('VISION_MODEL', 'none', 'The model for desktop_vision', { envAlias: 'NUPHUS_MCP_VISION_MODEL' }),
  visionBaseUrl: text('VISION_BASE_URL', "the provider's own", 'The endpoint for desktop_vision', {
    envAlias: 'NUPHUS_MCP_VISION_BASE_URL',
  }),
  visionProvider: choice(
    'VISION_PROVIDER',
    ['auto', 'openai', 'anthropic'],
    'The API format for desktop_vision: auto, openai or anthropic',
    {
      envAlias: 'NUPHUS_MCP_VISION_PROVIDER',
    },
  ),
  visionMaxTokens: count('VISION_MAX_TOKENS', 8000, 1_000_000, 'The most tokens that desktop_vision may return', {
    envAlias: 'NUPHUS_MCP_VISION_MAX_TOKENS',
  }),
} satisfies Record<string, Setting<unknown>>;

export function flagOf(key: string): string {
  return key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}
