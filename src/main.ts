import { runCommand } from './cli/commands.ts';
import { explain } from './core/error.ts';
import { runWorker, WORKER_COMMAND } from './core/shipped/runtime.ts';

const argv = process.argv.slice(2);

if (argv[0] === WORKER_COMMAND && process.send) runWorker(argv.slice(1));
else runCommand(argv).then(exit, fail);

function fail(error: unknown): void {
  console.error(`deskhand: ${explain(error)}`);
  exit(2);
}

/** An open stdin would keep the process alive, but `process.exit` alone drops what a pipe has not yet taken. */
function exit(code: unknown): void {
  process.stdout.write('', () => process.exit(typeof code === 'number' ? code : 0));
}
