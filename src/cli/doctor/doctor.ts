import { mkdtemp, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import manifest from '../../../package.json' with { type: 'json' };
import { DeskhandError, explain } from '../../core/error.ts';
import { homeFolder } from '../../core/settings/home.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { GROUPS } from '../../core/settings/table.ts';
import { columns, escapeControls } from '../terminal.ts';
import { withDispatcher } from '../with-dispatcher.ts';
import { CHECKS, type CheckContext, type Finding } from './checks.ts';
import { writeReport } from './report.ts';

export const USAGE = `Usage: deskhand doctor [--json] [--report [FILE]] [SETTING…]

Tries each part with the settings given, and prints the remedy for each failure. It opens the browser on a
throw-away profile, and sends a test picture, never your screen, to the vision endpoint if there is one.
--report also writes a file to attach to a bug report. It holds no secret, window title or picture.
The exit code is 1 if a check failed.`;

export async function run(words: string[], settings: Settings): Promise<number> {
  const options = { json: { type: 'boolean' }, report: { type: 'boolean' } } as const;
  const { values, positionals } = parseArgs({ args: words, options, allowPositionals: words.includes('--report') });
  if (positionals.length > 1) throw new DeskhandError('bad_argument', '--report: expected at most one file.');
  if (!values.json)
    console.log(`Deskhand ${manifest.version}, Node ${process.versions.node}, ${process.platform}-${process.arch}\n`);
  const findings: ({ check: string } & Finding)[] = [];
  // A home of its own keeps the checks out of the person's profile and log.
  const home = await mkdtemp(join(tmpdir(), 'deskhand-doctor-'));
  const testSettings = { ...settings, home, confirm: 'off', readOnly: false, tools: new Set(GROUPS) } as const;
  try {
    // An icon model that was downloaded once is not downloaded again.
    if (settings.yoloModelUrl) await symlink(homeFolder(settings, 'models'), join(home, 'models'), 'junction');
    // The person's consent to remote control, and their Stop, hold for the checks too.
    if (process.env.WAYLAND_DISPLAY) await symlink(homeFolder(settings, 'wayland'), join(home, 'wayland'), 'junction');
    return await withDispatcher(testSettings, async (dispatcher, app, signal) => {
      const context: CheckContext = {
        settings,
        app,
        passed: (check) => findings.some((each) => each.check === check && each.verdict === 'ok'),
        async call(name, args = {}) {
          const result = await dispatcher.dispatch(name, args, { signal });
          const texts =
            'content' in result ? result.content.flatMap((block) => ('text' in block ? block.text : [])) : [];
          if ('isError' in result) throw new Error(texts[0]);
          return { text: texts[0] ?? '', notices: texts[1] };
        },
      };
      for (const { name, group, run } of CHECKS) {
        const off: Finding = { verdict: 'skip', detail: `The ${group} tools are off.` };
        const failure = (error: unknown): Finding => ({ verdict: 'FAIL', detail: explain(error) });
        const { verdict, detail } = group && !settings.tools.has(group) ? off : await run(context).catch(failure);
        const shown = escapeControls(app.secrets.redact(detail));
        findings.push({ check: name, verdict, detail: shown });
        if (!values.json) console.log(columns([[`${verdict.padEnd(5)} ${name.padEnd(13)}`, shown]]));
      }
      if (values.json) console.log(JSON.stringify(findings, null, 2));
      if (values.report) console.error(`\nWrote ${await writeReport(positionals[0], findings, settings)}`);
      return findings.some(({ verdict }) => verdict === 'FAIL') ? 1 : 0;
    });
  } finally {
    await rm(home, { recursive: true, force: true, maxRetries: 5 });
  }
}
