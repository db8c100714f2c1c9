// Runs the black-box tests, all or those given, against the executable: alone in a folder, with no Node on the PATH.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { executableName, HOST, RELEASE } from './build/project.ts';

const NODE = /^(node|nodejs|npm|npx)(\.exe|\.cmd)?$/;
const work = mkdtempSync(join(tmpdir(), 'deskhand-sea-'));

/** Node often shares /usr/bin with the browser and the tests' programs, so such a folder is mirrored without it. */
function withoutNode(folder: string, index: number): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  if (!names.some((name) => NODE.test(name))) return [folder];
  if (process.platform === 'win32') return [];
  const mirror = join(work, `bin-${index}`);
  mkdirSync(mirror);
  for (const name of names.filter((each) => !NODE.test(each))) symlinkSync(join(folder, name), join(mirror, name));
  return [mirror];
}

try {
  const executable = join(mkdtempSync(join(work, 'alone-')), executableName(HOST));
  copyFileSync(join(RELEASE, executableName(HOST)), executable);
  process.env.DESKHAND_TEST_COMMAND = executable;
  process.env.PATH = (process.env.PATH ?? '').split(delimiter).flatMap(withoutNode).join(delimiter);
  const test = [join(import.meta.dirname, 'test.ts'), ...process.argv.slice(2)];
  process.exitCode = spawnSync(process.execPath, test, { stdio: 'inherit' }).status ?? 1;
} finally {
  rmSync(work, { recursive: true, force: true });
}
