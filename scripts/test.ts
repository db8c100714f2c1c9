// Installs what the tests need, builds, and runs them: all, or the files given.
import { execFileSync, spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { installPackages } from './debian.ts';

process.chdir(resolve(import.meta.dirname, '..'));

installPackages('test/packages.txt');
execFileSync(process.execPath, ['scripts/build.ts'], { stdio: 'inherit' });

const given = process.argv.slice(2);
const files = given.some((word) => !word.startsWith('-')) ? [] : ['test/**/*.test.js'];
// One file at a time: each starts real browsers and displays, and some assert that an answer does not hang.
const options = ['--test', '--test-concurrency=1', '--test-reporter=spec', '--test-timeout=600000'];
process.exitCode = spawnSync(process.execPath, [...options, ...given, ...files], { stdio: 'inherit' }).status ?? 1;
