// The first thing that the `deskhand` command runs. The npm package has it as a small file of its own.
import { deliverToRunning } from './client.ts';
import { SESSION_COMMANDS } from './protocol.ts';

/** Ends the process if a running session has carried the command out. Otherwise calls `runHere`. */
export function trySession(argv: string[], runHere: () => void): void {
  if (!argv.some((word) => SESSION_COMMANDS.includes(word))) runHere();
  else
    deliverToRunning(argv).then((delivery) => {
      if (typeof delivery !== 'number') runHere();
      else if (process.platform === 'win32') process.stdout.write('', () => process.exit(delivery));
      else process.exit(delivery);
    }, runHere);
}
