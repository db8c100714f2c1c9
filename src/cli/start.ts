import { explain } from '../core/error.ts';
import { runWorker, WORKER_COMMAND } from '../core/shipped/runtime.ts';
import { runCommand } from './commands.ts';

/** Runs a command in this process, and ends it with the command's exit code. */
export function start(argv: string[]): void {
  if (argv[0] === WORKER_COMMAND && process.send) runWorker(argv.slice(1));
  else runCommand(argv).then(exit, fail);
}

function fail(error: unknown): void {
  console.error(`deskhand: ${explain(error)}`);
  exit(2);
}

/** An open stdin would keep the process alive, but `process.exit` alone drops what a pipe has not yet taken. */
function exit(code: unknown): void {
  process.stdout.write('', () => process.exit(typeof code === 'number' ? code : 0));
}
