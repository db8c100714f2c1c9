import manifest from '../../package.json' with { type: 'json' };

import { NAMED_SETTINGS } from './flags.ts';
import { columns } from './terminal.ts';

export function help(commands: Record<string, { usage: string; summary: string }>): string {
  const settings = NAMED_SETTINGS.map(({ flag, variable, kind, help, defaultText }): [string, string] => [
    flag ? `${flag}${{ switch: '', value: ' VALUE', list: ' VALUE…' }[kind]}` : variable,
    `${help}. Default: ${defaultText}.${flag ? ` ${variable}` : ''}`,
  ]);
  return `Deskhand ${manifest.version}. ${manifest.description}.

Usage: deskhand [COMMAND] [SETTING…]
       deskhand COMMAND --help
       deskhand --version

Commands:
${columns(Object.entries(commands).map(([name, { usage, summary }]) => [`${name} ${usage}`, summary]))}

Settings (a flag wins over its environment variable; one with VALUE… can be repeated):
${columns(settings)}`;
}
