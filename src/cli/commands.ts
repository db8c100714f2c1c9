import manifest from '../../package.json' with { type: 'json' };
import { DeskhandError } from '../core/error.ts';
import { absolutePath } from '../core/settings/absolute-path.ts';
import { readSettings, type Settings } from '../core/settings/settings.ts';
import { unpackUnder } from '../core/shipped/unpack.ts';
import { commandIndex } from './flags.ts';
import { renewXauthority } from './xauthority.ts';

/** `words` are the arguments that are not settings, and `argv` is all of them. A returned number is the exit code. */
type Run = (words: string[], settings: Settings, argv: string[]) => unknown;

interface Command {
  usage: string;
  summary: string;

  load(): Promise<{ run: Run; USAGE?: string; usageFor?(argv: string[]): string | undefined }>;
  /** Removes the command's own flags from `argv` where they could be mistaken for settings. */
  settingsIn?(argv: string[]): Promise<string[]>;
}

/** Runs as the `call` that it stands for. This entry is reached only when no tool is named. */
function shortForm(group: string, usage: string, summary: string): Command {
  const load = async () => {
    const USAGE = (await import('./call/short-forms.ts')).shortFormsOf(group);
    return { USAGE, run: () => console.log(USAGE) };
  };
  return { usage, summary, load };
}

const COMMANDS: Record<string, Command> = {
  serve: {
    usage: '[FOLDER…]',
    summary: 'Speak MCP on stdio (the default). Each FOLDER is an --allow-path',
    load: async () => ({ run: serve }),
  },
  install: {
    usage: 'CLIENT|skill',
    summary: "Add Deskhand to an MCP client's configuration, or teach it to a coding agent",
    load: () => import('./install/install.ts'),
  },
  doctor: {
    usage: '',
    summary: 'Try the browser, the desktop and the models, and say what to fix',
    load: () => import('./doctor/doctor.ts'),
  },
  tools: { usage: '[TOOL]', summary: 'List the tools, or describe one', load: () => import('./tools.ts') },
  call: {
    usage: '[TOOL --param value…]',
    summary: 'Call a tool, or the tools named on standard input',
    load: () => import('./call/call.ts'),
    settingsIn: async (argv) => (await import('./call/words.ts')).splitCall(argv).others,
  },
  browser: shortForm('browser', 'navigate|click|type|…', 'Use the browser, one command at a time'),
  desktop: shortForm('desktop', 'snapshot|mouse|exec|…', 'Use the desktop, one command at a time'),
  session: {
    usage: 'list|stop',
    summary: 'Manage the sessions that those commands share',
    load: () => import('./shell/session.ts'),
  },
  flow: {
    usage: 'list|show|run|delete',
    summary: 'Run a saved job for each row of a spreadsheet',
    load: () => import('./flow.ts'),
    settingsIn: async (argv) => (await import('./flow.ts')).settingsIn(argv),
  },
  profile: {
    usage: 'list|create|open|…',
    summary: 'Manage browser profiles, and open one to log in by hand',
    load: () => import('./profile.ts'),
  },
  resume: {
    usage: '',
    summary: 'Let a Wayland desktop ask you again, after you pressed Stop',
    load: () => import('./resume.ts'),
  },
  trash: { usage: 'list|restore|purge', summary: 'Manage deleted profiles', load: () => import('./trash.ts') },
  log: {
    usage: '[--last N] [--json]',
    summary: 'Show the writes that the agent made',
    load: async () => ({ run: (await import('./log.ts')).log }),
  },
  licenses: { usage: '', summary: 'Show the licences of what Deskhand contains', load: () => import('./licenses.ts') },
};

export async function runCommand(given: string[]): Promise<unknown> {
  const at = commandIndex(given);
  const name = given[at] ?? 'serve';
  const argv = given.filter((_, index) => index !== at);
  if (name === 'help') return runCommand([...argv, '--help']);
  const call = (name === 'browser' || name === 'desktop') && (await import('./call/short-forms.ts')).expand(name, argv);
  if (call) return runCommand(['call', ...call]);
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command) throw unknown('command', name);

  const { settings, rest } = readSettings((await command.settingsIn?.(argv)) ?? argv, process.env);
  unpackUnder(settings.home);
  renewXauthority(process.env);
  if (at < 0 && rest.some((word) => /^(--version|-v)$/i.test(word))) return console.log(manifest.version);
  const { run, USAGE, usageFor } = await command.load();
  if (!rest.includes('--help') && !rest.includes('-h')) return run(rest, settings, argv);
  if (name === 'serve') return console.log((await import('./help.ts')).help(COMMANDS));
  return console.log(usageFor?.(argv) ?? USAGE ?? `Usage: deskhand ${name} ${command.usage}\n\n${command.summary}.`);
}

async function serve(words: string[], settings: Settings): Promise<never> {
  const flag = words.find((word) => word.startsWith('-'));
  if (flag) throw unknown('flag', flag);
  if (process.stdin.isTTY) console.error('deskhand: waiting for an MCP client on stdin. See deskhand --help.');
  const allowPath = [...settings.allowPath, ...words.filter(Boolean).map((folder) => absolutePath(folder))];
  return (await import('../server/serve.ts')).serve({ ...settings, allowPath });
}

function unknown(what: string, word: string): DeskhandError {
  // Leave out the value after `=`: it may be an API key.
  return new DeskhandError('bad_argument', `Unknown ${what}: ${word.split('=')[0]}`, 'See deskhand --help.');
}
