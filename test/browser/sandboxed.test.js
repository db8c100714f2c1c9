// Snap and Flatpak cannot be installed here, so their commands are mocks around the real browser.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { installedProfiles } from '../../src/browser/cookies/installed/profiles.ts';
import { findBrowser } from '../../src/browser/sources/launch/find.ts';
import { scratch, startServer } from '../harness/client.js';

const BROWSER = findBrowser({});

function script(path, text) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  return path;
}

test('a snap that cannot write the profile is named as such, and the home that the error offers works', async () => {
  const HOME = scratch();
  const snap = join(HOME, 'chromium');
  fs.symlinkSync(script(join(HOME, 'bin/snap'), `exec ${BROWSER} "$@"`), snap);
  const wrapper = script(join(HOME, 'chromium-browser'), 'exec /snap/bin/chromium "$@"');
  let offered;
  for (const command of [snap, wrapper]) {
    const home = join(HOME, '.local/share/deskhand');
    await using server = await startServer({ args: ['--browser-path', command], env: { HOME }, home });
    const { all } = await server.fails('browser_navigate', { url: 'about:blank' }, /is a snap/);
    offered = /--home (\S+)\./.exec(all)[1];
    assert.equal(offered, join(HOME, 'snap/chromium/common/deskhand'));
  }
  await using server = await startServer({ args: ['--browser-path', snap], env: { HOME }, home: offered });
  await server.ok('browser_navigate', { url: 'about:blank' });
});

test('a profile that the browser may not write is not reported as in use', async () => {
  const said = 'Failed to create /x/SingletonLock: Permission denied (13)\nFailed to create a ProcessSingleton';
  const browser = script(join(scratch(), 'chrome'), `echo "${said}" >&2; exit 21`);
  await using server = await startServer({ args: ['--browser-path', browser] });
  await server.fails('browser_navigate', { url: 'about:blank' }, /may not write to its profile/);
});

test('a Flatpak browser is found, and is given its profile and the downloads', async () => {
  const HOME = scratch();
  script(join(HOME, '.local/share/flatpak/exports/bin/com.brave.Browser'), 'exit 1');
  const run = `echo "$@" > ${HOME}/args; while [ "$1" != com.brave.Browser ]; do shift; done; shift; exec ${BROWSER} "$@"`;
  script(join(HOME, 'bin/flatpak'), run);
  const env = { HOME, PATH: `${HOME}/bin:${process.env.PATH}` };
  await using server = await startServer({ args: ['--browser-path', 'brave'], env });
  await server.ok('browser_navigate', { url: 'about:blank' });
  const args = fs.readFileSync(join(HOME, 'args'), 'utf8').split(' ');
  for (const folder of ['default-profile', 'downloads']) {
    assert.ok(args.includes(`--filesystem=${join(server.home, folder)}:create`), args.join(' '));
  }
});

test("one browser's protected folder does not hide another's profiles", (t) => {
  const config = scratch();
  for (const browser of ['google-chrome', 'chromium']) script(join(config, browser, 'Default/Preferences'), '');
  process.env.XDG_CONFIG_HOME = config;
  const { readdirSync } = fs;
  t.mock.method(fs, 'readdirSync', (path, ...rest) => {
    if (path.endsWith('google-chrome')) throw Object.assign(new Error('not permitted'), { code: 'EPERM' });
    return readdirSync(path, ...rest);
  });
  syncBuiltinESMExports();
  const { profiles, refusal } = installedProfiles();
  assert.ok(profiles.some(({ userDataDir }) => userDataDir === join(config, 'chromium')));
  assert.match(refusal.message, /does not let Deskhand read .*google-chrome/);
});
