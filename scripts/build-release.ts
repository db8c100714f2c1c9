// Packs dist/ and this system's executable into everything else that a release offers. See docs/releasing.md.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import bundleManifest from '../packaging/mcpb/manifest.json' with { type: 'json' };
import server from '../server.json' with { type: 'json' };
import { NOTICES } from './build/licences.ts';
import { DIST, executableName, HOST, npm, RELEASE, ROOT, readPackage, stage, TARGETS } from './build/project.ts';

const PACKAGING = join(ROOT, 'packaging');
const { version, description, license, engines, bin, dependencies } = readPackage(ROOT);
const shared = { version, description, license, engines };
const system = { os: [process.platform], cpu: [process.arch] };
// The MCP registry names a server after the GitHub account that publishes it.
const mcpName = server.name.replace('OWNER', process.env.GITHUB_REPOSITORY_OWNER ?? 'OWNER');

function writeJson(path: string, value: object): void {
  writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);
}

function pack(folder: string, manifest: object, file: string): string {
  copyFileSync(join(ROOT, 'LICENSE'), join(folder, 'LICENSE'));
  writeJson(join(folder, 'package.json'), manifest);
  const made = npm(folder, 'pack', '--silent').trim();
  copyFileSync(join(folder, made), join(RELEASE, file));
  return join(RELEASE, file);
}

function platformPackage(): { name: string; archive: string } {
  const name = `deskhand-${HOST}`;
  const folder = stage('platform');
  cpSync(DIST, join(folder, 'dist'), { recursive: true, filter: (from) => from !== join(DIST, 'cache') });
  return { name, archive: pack(folder, { name, ...shared, ...system, bin, dependencies }, `${name}-${version}.tgz`) };
}

function launcherPackage(): void {
  const folder = stage('front');
  copyFileSync(join(PACKAGING, 'npm/deskhand.cjs'), join(folder, 'deskhand.cjs'));
  copyFileSync(join(ROOT, 'README.md'), join(folder, 'README.md'));
  const optionalDependencies = Object.fromEntries(TARGETS.map((target) => [`deskhand-${target}`, version]));
  const manifest = { name: 'deskhand', ...shared, mcpName, bin: { deskhand: 'deskhand.cjs' }, optionalDependencies };
  pack(folder, manifest, `deskhand-${version}.tgz`);
  writeJson(join(RELEASE, 'server.json'), { ...server, name: mcpName });
}

function plugin({ name, archive }: { name: string; archive: string }): void {
  const folder = stage('dsh');
  cpSync(join(PACKAGING, 'dsh'), folder, { recursive: true });
  copyFileSync(archive, join(folder, 'server.tgz'));
  const pinned = { name, sha256: createHash('sha256').update(readFileSync(archive)).digest('hex') };
  pack(folder, { ...readPackage(folder), version, ...system, pinned }, `dsh-deskhand-${HOST}-${version}.tgz`);
}

/**
 * The Claude Desktop bundle. It uses the executable, because on macOS the app's own Node refuses third-party native
 * libraries.
 */
function desktopBundle(): void {
  const folder = stage('mcpb');
  const entry = process.platform === 'win32' ? 'deskhand.exe' : 'deskhand';
  copyFileSync(join(PACKAGING, 'mcpb/start.sh'), join(folder, 'start.sh'));
  copyFileSync(join(RELEASE, executableName(HOST)), join(folder, entry));
  copyFileSync(join(RELEASE, `deskhand-${HOST}-${NOTICES}`), join(folder, NOTICES));
  writeJson(join(folder, 'manifest.json'), {
    ...bundleManifest,
    version,
    description,
    server: { ...bundleManifest.server, entry_point: entry },
    compatibility: { platforms: system.os },
  });
  const mcpb = join(PACKAGING, 'node_modules/@anthropic-ai/mcpb/dist/cli/cli.js');
  execFileSync(process.execPath, [mcpb, 'pack', folder, join(RELEASE, `deskhand-${HOST}.mcpb`)], { stdio: 'pipe' });
}

plugin(platformPackage());
launcherPackage();
desktopBundle();
rmSync(join(RELEASE, '.stage'), { recursive: true });
console.log(`The packages, the plugin and the bundle are in ${RELEASE}.`);
