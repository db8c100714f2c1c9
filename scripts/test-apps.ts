// Installs real applications, builds, and runs whole jobs in them: all, or the files given.
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { installApps } from '../test/apps/harness/install.js';
import { installPackages } from './debian.ts';

process.chdir(resolve(import.meta.dirname, '..'));

installPackages('test/apps/packages.txt');
try {
  installApps();
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}

const given = process.argv.slice(2);
const files = given.some((word) => !word.startsWith('-')) ? [] : ['test/apps/**/*.job.js'];
process.exitCode =
  spawnSync(process.execPath, ['scripts/test.ts', ...given, ...files], { stdio: 'inherit' }).status ?? 1;
