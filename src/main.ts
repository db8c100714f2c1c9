import { trySession } from './cli/shell/first.ts';

const argv = process.argv.slice(2);

// Nothing more is loaded for a command that a running session carries out.
trySession(argv, async () => (await import('./cli/start.ts')).start(argv));
