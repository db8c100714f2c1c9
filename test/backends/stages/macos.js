import { execFileSync } from 'node:child_process';

const SUBSTITUTIONS = [
  'SpellingCorrection',
  'Capitalization',
  'QuoteSubstitution',
  'DashSubstitution',
  'PeriodSubstitution',
];

export async function startStage() {
  const open = (...args) => execFileSync('/usr/bin/open', ['-n', '-F', '-a', ...args]);
  return {
    server: {},
    shortcut: 'meta',
    openEditor: (path) =>
      open('TextEdit', path, '--args', ...SUBSTITUTIONS.flatMap((name) => [`-NSAutomatic${name}Enabled`, 'NO'])),
    openOther() {
      open('Calculator');
      return /Calculator/;
    },
    readClipboard: async () => execFileSync('/usr/bin/pbpaste', { encoding: 'utf8', env: { LC_ALL: 'en_US.UTF-8' } }),
    close() {},
  };
}
