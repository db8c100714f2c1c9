// A Debian 13 root for programs that are too old, or missing, on the machine that runs the tests.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

const SUITE = 'trixie';
const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'deskhand-tests');
const PROJECT = resolve(import.meta.dirname, '../..');
const PATH = '/usr/local/bin:/usr/bin:/usr/sbin';
const APT_SETTINGS = '/etc/apt/apt.conf.d';
/** Lists the packages that were asked for so far. */
const INSTALLED = 'deskhand-packages';

const run = (command, args) => promisify(execFile)(command, args, { maxBuffer: Number.POSITIVE_INFINITY });

/**
 * Gives the root called `name`, with `packages` in it. It is made on first use, which needs root, and kept in the
 * user's cache folder.
 *
 * `command(program, args)` gives the `[file, args]` that run a program inside. It keeps the caller's environment
 * (but PATH), process ids and network, and sees the project, the temporary folder and the folders in `share` at their
 * usual paths. It ends with the process that `file` starts.
 */
export async function debianRoot(name, packages) {
  const path = join(CACHE, `${name}-${SUITE}`);
  if (!existsSync(path)) await bootstrap(path);
  await install(path, packages);
  return {
    path,
    command: (program, args = [], { share = [] } = {}) => enter(path, [program, ...args], share),
  };
}

function enter(root, command, share = []) {
  const shared = [...new Set(['/tmp', tmpdir(), PROJECT, ...share])].flatMap((folder) => ['--bind', folder, folder]);
  const system = ['--dev-bind', '/dev', '/dev', '--bind', '/proc', '/proc', '--ro-bind-try', '/sys', '/sys'];
  const network = ['/etc/resolv.conf', '/etc/hosts'].flatMap((file) => ['--ro-bind-try', file, file]);
  const options = ['--die-with-parent', '--setenv', 'PATH', PATH];
  return ['bwrap', ['--bind', root, '/', ...system, ...network, ...shared, ...options, ...command]];
}

async function bootstrap(path) {
  requireRoot(path);
  // Only a complete root gets the final name, so a run that is cut short leaves nothing that passes for one.
  const draft = `${path}.${process.pid}`;
  mkdirSync(CACHE, { recursive: true });
  try {
    await run('nice', ['debootstrap', '--variant=minbase', SUITE, draft, await mirror()]);
    copyAptSettings(draft);
    writeFileSync(join(draft, 'usr/sbin/policy-rc.d'), '#!/bin/sh\nexit 101\n', { mode: 0o755 });
    writeFileSync(join(draft, 'etc/dpkg/dpkg.cfg.d/tests'), 'force-unsafe-io\npath-exclude=/usr/share/doc/*\n');
    if (!existsSync(path)) renameSync(draft, path);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** The Debian mirror that this machine's apt uses. Elsewhere, as on Ubuntu, debootstrap takes its default. */
async function mirror() {
  const { stdout } = await run('apt-get', ['indextargets', '--format', '$(REPO_URI)', 'Label: Debian']);
  return stdout.split('\n')[0];
}

/** The settings for downloads, such as a proxy. The others may name programs that the new root lacks. */
function copyAptSettings(root) {
  for (const name of readdirSync(APT_SETTINGS)) {
    const file = join(APT_SETTINGS, name);
    if (/^\s*Acquire::/m.test(readFileSync(file, 'utf8'))) cpSync(file, join(root, file));
  }
}

async function install(root, packages) {
  const list = join(root, INSTALLED);
  const installed = existsSync(list) ? readFileSync(list, 'utf8').split('\n') : [];
  const missing = packages.filter((name) => !installed.includes(name));
  if (missing.length === 0) return;
  requireRoot(root);
  const apt = (...args) => {
    const [file, rest] = enter(root, ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args]);
    return run('flock', [root, 'nice', file, ...rest]);
  };
  await apt('update');
  await apt('install', '-y', '--no-install-recommends', ...missing);
  await apt('clean');
  writeFileSync(list, [...installed, ...missing].join('\n'));
}

function requireRoot(path) {
  if (process.getuid() === 0) return;
  throw new Error(
    `Only root can make ${path}. Run this test once with sudo, with XDG_CACHE_HOME=${resolve(CACHE, '..')}.`,
  );
}
