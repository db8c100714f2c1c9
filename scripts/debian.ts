import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** Installs the missing ones of the Debian packages that these files list, one a line. */
export function installPackages(...lists: string[]): void {
  const wanted = lists.flatMap((list) => readFileSync(list, 'utf8').match(/^[a-z\d]\S*/gm) ?? []);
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
