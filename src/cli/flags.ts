import { flagOf, SETTINGS, type Setting } from '../core/settings/table.ts';

/** Every setting, with its flag and its environment variable. */
export const NAMED_SETTINGS = Object.entries<Setting<unknown>>(SETTINGS).map(([key, setting]) => ({
  ...setting,
  key,
  flag: setting.envOnly ? undefined : `--${flagOf(key)}`,
  variable: `DESKHAND_${setting.env}`,
}));

export function settingOf(flag: string): (typeof NAMED_SETTINGS)[number] | undefined {
  return NAMED_SETTINGS.find((setting) => setting.flag === flag);
}

export function takesValue(word = ''): boolean {
  const setting = settingOf(word);
  return setting !== undefined && setting.kind !== 'switch';
}

/** The place of the command's name among the words, or -1. */
export function commandIndex(argv: string[]): number {
  return argv.findIndex((word, index) => !word.startsWith('-') && !takesValue(argv[index - 1]));
}
