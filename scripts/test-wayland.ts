// Builds, and runs the tests of each Wayland desktop in a session of its own: all desktops, or those named.
import { execFileSync, spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { DESKTOPS, inSession } from '../test/wayland/root.js';
import { installPackages } from './debian.ts';

process.chdir(resolve(import.meta.dirname, '..'));

installPackages('test/packages.txt');
execFileSync(process.execPath, ['scripts/build.ts'], { stdio: 'inherit' });

const given = process.argv.slice(2);
const options = given.filter((word) => word.startsWith('-'));
const named = given.filter((word) => !word.startsWith('-'));
for (const desktop of named.length > 0 ? named : Object.keys(DESKTOPS)) {
  const files = ['test/backends/desktop.test.js', 'test/wayland/session.check.js'];
  const test = [
    '--test',
    '--test-concurrency=1',
    '--test-reporter=spec',
    '--test-timeout=600000',
    ...options,
    ...files,
  ];
  console.log(`\n## ${desktop}\n`);
  const [file, args] = await inSession(desktop, [process.execPath, ...test]);
  if (spawnSync(file, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
