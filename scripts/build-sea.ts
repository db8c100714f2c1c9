// Makes release/deskhand-PLATFORM-ARCH from dist/: `npm run build:sea`, or `npm run build:sea -- win32-x64`.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, copyFileSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import seaConfig from '../sea-config.json' with { type: 'json' };
import type { Manifest } from '../src/core/shipped/unpack.ts';
import { NOTICES, notice, packageNotices } from './build/licences.ts';
import { copyOnnxRuntime } from './build/onnxruntime.ts';
import { withDependencies } from './build/packages.ts';
import { DIST, executableName, HOST, RELEASE, ROOT, readPackage, stage, TARGETS } from './build/project.ts';
import { dependenciesFor, nodeFor, nodeLicence } from './build/target.ts';

/** The files of a package that are needed at run time: no sources, types or docs. */
const RUNTIME_FILES = /^(?!.*(musl|\bvendor\/)).*\.(c?js|json|node|dll|dylib|so(\.\d+)*)$/;
const FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';

const target = process.argv[2] ?? HOST;
const [platform, arch] = target.split('-');
if (!TARGETS.includes(target)) throw new Error(`There is no target ${target}. Choose one of ${TARGETS.join(', ')}.`);
if (platform === 'darwin' && process.platform !== 'darwin') throw new Error('Only a Mac can sign for macOS.');

const work = stage(`sea-${target}`);
/** The name of each asset, and the file that it comes from. */
const assets: Record<string, string> = {};
const packages: Manifest['packages'] = {};

function run(command: string, ...args: string[]): void {
  execFileSync(command, args, { cwd: ROOT, stdio: 'pipe' });
}

function addFolder(folder: string, prefix: string, wanted: RegExp): void {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const name = relative(folder, path).replaceAll(sep, '/');
    if (entry.isFile() && wanted.test(name)) assets[prefix + name] = path;
  }
}

function addPackage(name: string, folders: Map<string, string>): void {
  packages[name] = [...folders.keys()].map((each) => `node_modules/${each}`);
  for (const [each, folder] of folders) addFolder(folder, `node_modules/${each}/`, RUNTIME_FILES);
}

function addFile(name: string, text: string): void {
  assets[name] = join(work, name);
  writeFileSync(join(work, name), text);
}

function gatherAssets(): void {
  const installed = dependenciesFor(target);
  for (const name of Object.keys(readPackage(ROOT).dependencies ?? {})) {
    addPackage(name, withDependencies(installed, name));
  }
  const notices = [
    notice('Deskhand', readFileSync(join(ROOT, 'LICENSE'), 'utf8')),
    readFileSync(join(DIST, NOTICES), 'utf8'),
    packageNotices(Object.values(assets)),
    notice(`Node.js ${process.versions.node}`, nodeLicence()),
  ].join('');
  writeFileSync(join(RELEASE, `deskhand-${target}-${NOTICES}`), notices);
  addFile(NOTICES, notices);

  copyOnnxRuntime(work, platform, arch);
  const runtime = ['onnxruntime-node', 'onnxruntime-common'];
  addPackage('onnxruntime-node', new Map(runtime.map((name) => [name, join(work, 'node_modules', name)])));
  addFolder(DIST, '', /^(models\/|cmaps\/|desktops\/|[^/]+\.(worker|lib)\.cjs$)/);

  const files = Object.keys(assets).sort();
  const hash = createHash('sha256');
  for (const name of files) hash.update(name).update(readFileSync(assets[name] as string));
  addFile('manifest.json', JSON.stringify({ id: hash.digest('hex').slice(0, 16), files, packages } satisfies Manifest));
}

function makeBlob(): string {
  const output = join(work, 'sea.blob');
  const config = join(work, 'sea-config.json');
  // A V8 code cache works only on the platform that made it.
  const useCodeCache = seaConfig.useCodeCache && target === HOST;
  writeFileSync(config, JSON.stringify({ ...seaConfig, useCodeCache, output, assets }));
  run(process.execPath, '--experimental-sea-config', config);
  return output;
}

function inject(blob: string): string {
  const draft = join(work, executableName(target));
  copyFileSync(nodeFor(target), draft);
  chmodSync(draft, 0o755);
  if (platform === 'darwin') run('codesign', '--remove-signature', draft);
  const postject = join(ROOT, 'node_modules/postject/dist/cli.js');
  run(
    process.execPath,
    postject,
    draft,
    'NODE_SEA_BLOB',
    blob,
    '--sentinel-fuse',
    FUSE,
    '--macho-segment-name',
    'NODE_SEA',
  );
  // macOS ties permissions to the certificate and the identifier, or with an ad-hoc signature (`-`) to this very build.
  const identity = process.env.CODESIGN_IDENTITY || '-';
  if (platform === 'darwin') run('codesign', '--sign', identity, '--identifier', 'deskhand', draft);
  return draft;
}

gatherAssets();
const executable = join(RELEASE, executableName(target));
renameSync(inject(makeBlob()), executable);
rmSync(join(RELEASE, '.stage'), { recursive: true });
console.log(relative(process.cwd(), executable));
