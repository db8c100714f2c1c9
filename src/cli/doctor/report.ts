import { writeFile } from 'node:fs/promises';
import { homedir, hostname, release, version } from 'node:os';
import { resolve } from 'node:path';
import { isSea } from 'node:sea';
import { isDeepStrictEqual } from 'node:util';
import manifest from '../../../package.json' with { type: 'json' };
import { DeskhandError, messageOf } from '../../core/error.ts';
import { readSettings, type Settings } from '../../core/settings/settings.ts';
import { flagOf } from '../../core/settings/table.ts';
import type { Finding } from './checks.ts';

/** Writes a file for a bug report, and returns its path. It never replaces a file. */
export async function writeReport(
  given: string | undefined,
  findings: ({ check: string } & Finding)[],
  settings: Settings,
): Promise<string> {
  const time = new Date().toISOString().replace(/\.\d+/, '');
  const path = resolve(given ?? `deskhand-report-${time.replaceAll(':', '')}.json`);
  const { XDG_SESSION_TYPE, XDG_CURRENT_DESKTOP } = process.env;
  const report = {
    time,
    deskhand: manifest.version,
    build: isSea() ? 'executable' : 'npm',
    node: process.versions.node,
    system: `${process.platform}-${process.arch} ${release()} (${anonymise(version(), settings)})`,
    desktop: [XDG_SESSION_TYPE, XDG_CURRENT_DESKTOP].filter(Boolean).join(' ') || undefined,
    changed_settings: changedSettings(settings),
    checks: findings.map((finding) => ({ ...finding, detail: anonymise(finding.detail, settings) })),
  };
  await writeFile(path, `${JSON.stringify(report, null, 2)}\n`, { flag: 'wx' }).catch((cause) => {
    const remedy = 'Name a new file: deskhand doctor --report FILE.';
    throw new DeskhandError('failed', `Cannot write the report: ${messageOf(cause)}.`, remedy, { cause });
  });
  return path;
}

/** Only their names: values hold keys, hosts and folders. */
function changedSettings(settings: Settings): string[] {
  const defaults = new Map(Object.entries(readSettings([], {}).settings));
  return Object.entries(settings)
    .filter(([key, value]) => !isDeepStrictEqual(value, defaults.get(key)))
    .map(([key]) => flagOf(key));
}

/** Messages quote every title and every text that comes from a page or a program, so all quotations go. */
function anonymise(text: string, { allowPath, visionApiKey, cdpUrl, visionBaseUrl }: Settings): string {
  const hosts = [cdpUrl, visionBaseUrl].map((url) => URL.parse(url ?? '')?.hostname);
  const replacements = [
    [visionApiKey, '***'],
    ...allowPath.map((folder) => [folder, 'FOLDER']),
    [homedir(), '~'],
    ...[...hosts, hostname()].map((host) => [host, 'HOST']),
  ];
  const general = text.replace(/"(\\.|[^"\\\n])*"?/g, '"…"').replace(/\b(https?|wss?|socks\w*):\/\/\S+/gi, '$1://…');
  return replacements.reduce(
    (result, [value, name = '']) => (value && value.length > 1 ? result.replaceAll(value, name) : result),
    general,
  );
}
