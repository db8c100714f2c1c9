import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { profileFlags } from '../../src/browser/sources/launch/flags.ts';
import { BROWSER } from '../browser/rig.js';
import { scratch } from '../harness/client.js';
import { descendantsOf } from '../harness/processes.js';
import { freePort, startDaemon } from '../profiles/rig.js';

const MAIN = join(import.meta.dirname, 'node_modules/@browserless.io/browserless/build/index.js');

/** Browserless on loopback. It is installed beside this file on first use, with no script run and no browser downloaded. */
export async function startBrowserless() {
  if (!existsSync(MAIN)) {
    const flags = ['--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund', '--omit=optional'];
    execFileSync('npm', ['ci', ...flags], { cwd: import.meta.dirname, stdio: 'pipe' });
  }
  const [home, port, token] = [scratch(), await freePort(), 'grid-token-5678'];
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: home,
    PLAYWRIGHT_BROWSERS_PATH: home,
    HOST: '127.0.0.1',
    PORT: port,
    TOKEN: token,
    TIMEOUT: 3_600_000,
  };

  // It runs whatever lies where Playwright would have put its own Chromium.
  const playwright = createRequire(MAIN).resolve('playwright-core');
  const ask = ['-p', 'require(process.argv[1]).chromium.executablePath()', playwright];
  const executable = execFileSync(process.execPath, ask, { env, encoding: 'utf8' }).trim();
  // Chrome reads only the last list of features, and Browserless has one of its own.
  const quiet = profileFlags('').filter((flag) => /^--(disable-(?!features)|gaia|gcm|component)/.test(flag));
  mkdirSync(dirname(executable), { recursive: true });
  writeFileSync(executable, `#!/bin/sh\nexec ${BROWSER} "$@" ${quiet.join(' ')}\n`, { mode: 0o755 });

  const daemon = await startDaemon(process.execPath, ['serve.js'], port, { env, cwd: import.meta.dirname });
  const browsers = () =>
    descendantsOf(daemon.pid).filter(
      ({ command }) => command.includes('--remote-debugging-port') && !command.includes('--type='),
    );
  const endSessions = async () => {
    for (const { pid } of browsers()) process.kill(pid, 'SIGKILL');
  };
  return {
    token,
    endpoint: `ws://127.0.0.1:${port}/chromium?token=${token}`,
    log: daemon.log,
    endSessions,
    async close() {
      await endSessions();
      await daemon.close();
    },
  };
}
