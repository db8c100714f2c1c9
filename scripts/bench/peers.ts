import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PEERS = process.env.DESKHAND_BENCH_PEERS ?? join(import.meta.dirname, '.peers');

/** The environment that turns every peer's telemetry and update checks off. */
export const QUIET = {
  CI: '1',
  DO_NOT_TRACK: '1',
  NO_UPDATE_NOTIFIER: '1',
  ORT_DISABLE_TELEMETRY: '1',
  CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1',
  CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
};

/**
 * Installs exact versions of packages, once, into a folder of the benchmark's own, and returns its node_modules.
 * Install scripts stay off unless asked for, since most of them download a browser or GPU libraries.
 */
export function installPeers(group: string, dependencies: Record<string, string>, { scripts = false } = {}): string {
  const folder = join(PEERS, group);
  const manifest = JSON.stringify({ private: true, dependencies });
  const stamp = join(folder, 'installed');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== manifest) {
    console.error(`Installing ${Object.keys(dependencies).join(', ')} into ${folder}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), manifest);
    execFileSync('npm', ['install', '--no-audit', '--no-fund', `--ignore-scripts=${!scripts}`], {
      cwd: folder,
      stdio: ['ignore', 2, 2],
      env: { ...process.env, ...QUIET, ONNXRUNTIME_NODE_INSTALL: 'skip' },
      shell: process.platform === 'win32',
    });
    writeFileSync(stamp, manifest);
  }
  return join(folder, 'node_modules');
}
