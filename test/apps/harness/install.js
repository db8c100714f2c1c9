import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Outside the repository, so that every checkout shares it. Deleting it is safe. */
export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'deskhand-apps');

const CONDA_PACKAGES = ['gitea=1.25', 'jupyterlab=4.6', 'django=6.0'];
const WORDPRESS_PACKAGES = ['wordpress', 'wordpress-theme-twentytwentythree'];

/** A folder of the cache, whose name changes with what it is made from. */
export function cachePath(name, inputs) {
  return join(CACHE, `${name}-${createHash('sha256').update(inputs.join('\0')).digest('hex').slice(0, 10)}`);
}

export const CONDA = cachePath('conda', CONDA_PACKAGES);
const UNPACKED = cachePath('wordpress', WORDPRESS_PACKAGES);
export const WORDPRESS = join(UNPACKED, 'usr/share/wordpress');

/** Installs the missing applications that do not come through `apt-get install`. */
export function installApps() {
  mkdirSync(CACHE, { recursive: true });
  installFromConda();
  unpackWordPress();
}

function installFromConda() {
  const installed = join(CONDA, '.installed');
  if (existsSync(installed)) return;
  rmSync(CONDA, { recursive: true, force: true });
  const args = ['create', '-q', '-y', '-p', CONDA, '--override-channels', '-c', 'conda-forge', ...CONDA_PACKAGES];
  const { error, status } = spawnSync('micromamba', args, { stdio: 'inherit' });
  if (error)
    throw new Error('Gitea, JupyterLab and Django come from conda-forge. Install micromamba and put it on PATH.');
  if (status !== 0) throw new Error(`micromamba could not install ${CONDA_PACKAGES.join(' ')}.`);
  writeFileSync(installed, '');
}

function unpackWordPress() {
  if (existsSync(UNPACKED)) return;
  const cwd = mkdtempSync(`${UNPACKED}.partial-`);
  try {
    execFileSync('apt-get', ['-qq', 'download', ...WORDPRESS_PACKAGES], { cwd, stdio: 'pipe' });
    for (const file of readdirSync(cwd)) execFileSync('dpkg-deb', ['-x', file, 'root'], { cwd });
    const share = join(cwd, 'root/usr/share');
    // The package reaches Debian's shared libraries by relative links.
    for (const name of ['php', 'javascript']) symlinkSync(`/usr/share/${name}`, join(share, name));
    // Debian's configuration reads /etc. This one lets each instance bring its own.
    writeFileSync(join(share, 'wordpress/wp-config.php'), "<?php require getenv('WORDPRESS_CONFIG_FILE');\n");
    renameSync(join(cwd, 'root'), UNPACKED);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
