#!/usr/bin/env node
import { DeskhandError, explain } from './call/error.ts';
import { readSettings } from './config/settings.ts';

async function main(): Promise<void> {
  const { settings, rest } = readSettings(process.argv.slice(2), process.env);
  const [command = 'serve', ...args] = rest;
  if (command === 'log') return (await import('./cli/log.ts')).log(args, settings);
  if (command === 'serve' && args.length === 0) return (await import('./server/serve.ts')).serve(settings);
  throw new DeskhandError('bad_argument', `Unknown command or flag: ${command === 'serve' ? args[0] : command}`);
}

main().catch((error: unknown) => {
  console.error(`deskhand: ${explain(error)}`);
  process.exit(2);
});
