import manifest from '../../package.json' with { type: 'json' };
import type { Command } from './commands.ts';
import { NAMED_SETTINGS } from './flags.ts';
import { columns } from './terminal.ts';

export function help(commands: Record<string, Command>): string {
  const settings = NAMED_SETTINGS.map(({ flag, variable, kind, help, fallback }): [string, string] => [
    flag ? `${flag}${{ switch: '', value: ' VALUE', list: ' VALUE…' }[kind]}` : variable,
    `${help}. Default: ${fallback}.${flag ? ` ${variable}` : ''}`,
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
