import { delimiter } from 'node:path';
import { DeskhandError, messageOf } from '../error.ts';
import { absolutePath } from './absolute-path.ts';
import { defaultHome, thisMachine } from './default-home.ts';
import { flagOf, SETTINGS, type Setting } from './table.ts';

type Values = { readonly [Key in keyof typeof SETTINGS]: ReturnType<(typeof SETTINGS)[Key]['read']> };
export type Settings = Omit<Values, 'home'> & { readonly home: string };

const TABLE: [string, Setting<unknown>][] = Object.entries(SETTINGS);
const BY_FLAG = new Map(TABLE.filter(([, each]) => !each.envOnly).map(([key, each]) => [`--${flagOf(key)}`, each]));

/** Reads the settings among `argv` and in `env`. Words that are not settings come back as `rest`, in order. */
export function readSettings(argv: string[], env: NodeJS.ProcessEnv): { settings: Settings; rest: string[] } {
  const { flags, rest } = takeFlags(argv);
  const entries = TABLE.map(([key, setting]) => {
    const flagged = flags.get(setting);
    const [source, given] = flagged ? [`--${flagOf(key)}`, flagged] : fromEnvironment(setting, env);
    try {
      return [key, setting.read(given)];
    } catch (expected) {
      const received = JSON.stringify(given.at(-1));
      throw new DeskhandError('bad_argument', `${source}: expected ${messageOf(expected)}, got ${received}.`);
    }
  });
  const values = Object.fromEntries(entries) as Values;
  const path = (given: string | undefined) => given && absolutePath(given);
  const settings = {
    ...values,
    home: path(values.home) ?? defaultHome(thisMachine(env)),
    allowPath: values.allowPath.map((folder) => absolutePath(folder)),
    secrets: path(values.secrets),
    modelsDir: path(values.modelsDir),
    attachUserDataDir: path(values.attachUserDataDir),
  };
  return { settings, rest };
}

function takeFlags(argv: string[]) {
  const flags = new Map<Setting<unknown>, string[]>();
  const rest: string[] = [];
  const words = [...argv];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [flag = '', inline] = word.split(/=(.*)/s);
    const setting = BY_FLAG.get(flag);
    if (!setting) {
      // `--confirm-write` means `--confirm token`. It overrides the environment, but not an explicit `--confirm`.
      if (word !== '--confirm-write') rest.push(word);
      else if (!flags.has(SETTINGS.confirm)) flags.set(SETTINGS.confirm, ['token']);
      continue;
    }
    const value = inline ?? (setting.kind === 'switch' ? 'true' : words.shift());
    if (value === undefined || value.trim() === '' || (inline === undefined && value.startsWith('--'))) {
      throw new DeskhandError('bad_argument', `${flag} needs a value.`, `${setting.help}.`);
    }
    flags.set(setting, [...(flags.get(setting) ?? []), ...split(setting, value, false)]);
  }
  return { flags, rest };
}

function fromEnvironment(setting: Setting<unknown>, env: NodeJS.ProcessEnv): [string, string[]] {
  for (const name of [`DESKHAND_${setting.env}`, setting.envAlias ?? '']) {
    const value = env[name]?.trim();
    if (value) return [name, split(setting, value, true)];
  }
  return ['', []];
}

function split(setting: Setting<unknown>, value: string, inEnvironment: boolean): string[] {
  if (setting.kind !== 'list') return [value.trim()];
  // A folder's name may hold a comma or a space.
  const paths = setting === SETTINGS.allowPath;
  if (paths && !inEnvironment) return [value];
  return value
    .split(paths ? delimiter : /[\s,;]+/)
    .map((item) => item.trim())
    .filter(Boolean);
}
