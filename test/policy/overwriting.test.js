import assert from 'node:assert/strict';
import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { COMMAND, scratch, startServer } from '../harness/client.js';
import { usePages } from '../pages/harness.js';

const project = scratch();
const pages = usePages({
  roots: [project],
  args: ['--allow-path', join(project, '.github'), '--allow-path', join(project, '.editorconfig')],
});

function file(name, folder = project) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, 'mine');
  return path;
}

test('a tool overwrites only a file of the kind that it writes', async () => {
  await pages.open('Hello');
  symlinkSync(file('linked.c'), join(project, 'link.png'));
  for (const [tool, args, names] of [
    ['screenshot', {}, ['main.c', 'Makefile', 'report.pdf', 'link.png']],
    ['pdf', {}, ['main.c', 'logo.png']],
    ['evaluate', { script: '[1]' }, ['index.js', 'logo.png']],
  ]) {
    for (const name of names) {
      const path = file(name);
      await pages.fails(tool, { ...args, path, overwrite: true }, /exists and is not an? /);
      assert.equal(readFileSync(path, 'utf8'), 'mine');
    }
  }
  const bare = join(project, 'shot');
  await pages.ok('screenshot', { path: bare });
  await pages.ok('screenshot', { path: bare, overwrite: true });
});

test('a file that is replaced keeps its permissions, and nothing is left beside it', async () => {
  const path = file('shots/LOGO.PNG');
  chmodSync(path, 0o644);
  await pages.ok('screenshot', { path, overwrite: true });
  assert.match(readFileSync(path, 'latin1'), /^.PNG/);
  assert.deepEqual([statSync(path).mode & 0o777, readdirSync(dirname(path))], [0o644, ['LOGO.PNG']]);
});

test('hidden files and folders need an --allow-path of their own', async () => {
  await pages.open('<input type=file id=f>');
  symlinkSync(file('.env'), join(project, 'notes.txt'));
  const hidden = ['.env', 'notes.txt', '.git/config', 'app/.cache/a.png', '.github/.token'];
  for (const name of hidden) {
    const path = file(name);
    await pages.fails('upload', { selector: '#f', file_path: path }, /hidden.*--allow-path/s);
    await pages.fails('screenshot', { path, overwrite: true }, /hidden/);
  }
  await pages.fails('upload', { selector: '#f', file_path: '.env' }, /hidden/);
  await pages.fails('screenshot', { path: join(project, '.git/hooks/pre-commit') }, /hidden/);
  assert.equal(await pages.value('f.files.length'), 0);
  for (const name of ['.github/ci.yml', '.editorconfig'])
    await pages.ok('upload', { selector: '#f', file_path: file(name) });
});

test('on a full disk the earlier file stays, and the error gives a remedy', async () => {
  const small = scratch();
  const path = join(small, 'shot.png');
  const fill = `printf mine > "$0"; head -c 100000 /dev/zero > "$0.filler" 2>/dev/null; exec "$@"`;
  const command = [
    'bwrap',
    '--dev-bind',
    '/',
    '/',
    '--size',
    '8192',
    '--tmpfs',
    small,
    'sh',
    '-c',
    fill,
    path,
    ...COMMAND,
  ];
  await using server = await startServer({ command, args: ['--headless'] });
  await server.ok('browser_navigate', { url: pages.site.page('<input type=file id=f>') });
  await server.fails('browser_screenshot', { path, overwrite: true }, /earlier file is unchanged.*disk is full/s);
  await server.ok('browser_upload', { selector: '#f', file_path: path });
  assert.equal((await server.ok('browser_evaluate', { script: 'f.files[0].text()' })).json, 'mine');
});

test('with a read-only home, each error gives a remedy', async () => {
  const home = scratch();
  for (const folder of ['profiles/.drafts', 'locks', 'output', 'default-profile'])
    mkdirSync(join(home, folder), { recursive: true });
  const command = ['bwrap', '--dev-bind', '/', '/', '--ro-bind', home, home, ...COMMAND];
  await using server = await startServer({ command, home, args: ['--headless', '--tools', 'all'] });
  await server.fails('profile_create', { name: 'work' }, /--home/);
  await server.fails('browser_navigate', { url: 'about:blank' }, /--home/);
});
