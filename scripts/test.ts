// Installs what the tests need, builds, and runs them: all, or the files given.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

process.chdir(resolve(import.meta.dirname, '..'));

function installPackages(): void {
  const wanted = readFileSync('test/packages.txt', 'utf8').match(/^[a-z\d]\S*/gm) ?? [];
  // biome-ignore lint/suspicious/noTemplateCurlyInString: dpkg's own format
  const query = spawnSync('dpkg-query', ['-W', '-f=${Package} ${db:Status-Status}\n', ...wanted], { encoding: 'utf8' });
  if (query.error) {
    console.error(`The tests need this system's equivalents of these Debian packages: ${wanted.join(' ')}`);
    return;
  }
  const installed = new Set(query.stdout.split('\n'));
  const missing = wanted.filter((name) => !installed.has(`${name} installed`));
  if (missing.length === 0) return;
  const install = ['install', '-y', '--no-install-recommends', ...missing];
  if (process.getuid?.() !== 0) {
    console.error(`The tests need more programs. Run:\n  sudo apt-get update && sudo apt-get ${install.join(' ')}`);
    process.exit(1);
  }
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  for (const args of [['update'], install]) execFileSync('apt-get', ['-qq', ...args], { stdio: 'inherit', env });
}

installPackages();
execFileSync(process.execPath, ['scripts/build.ts'], { stdio: 'inherit' });

const given = process.argv.slice(2);
const files = given.some((word) => !word.startsWith('-')) ? [] : ['test/**/*.test.js'];
// One file at a time: each starts real browsers and displays, and some assert that an answer does not hang.
const options = ['--test', '--test-concurrency=1', '--test-reporter=spec', '--test-timeout=600000'];
process.exitCode = spawnSync(process.execPath, [...options, ...given, ...files], { stdio: 'inherit' }).status ?? 1;
