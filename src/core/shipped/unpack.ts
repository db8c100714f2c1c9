// The single executable embeds its native libraries, workers and models, and must write them to disk to load them.
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { getAsset, getRawAsset } from 'node:sea';
import { getEnvironmentData, setEnvironmentData, threadId } from 'node:worker_threads';
import { codeOf, DeskhandError, messageOf } from '../error.ts';

/** The asset `manifest.json`, written by scripts/build-sea.ts. */
export interface Manifest {
  /** A hash of all the files, which names their folder. */
  id: string;
  files: string[];
  /** For each native package, its folder and those of the packages that it loads. */
  packages: Record<string, string[]>;
}

const HOME_KEY = 'deskhand:home';
const KEEP_UNUSED_MS = 30 * 24 * 60 * 60 * 1000;
const verified = new Set<string>();

/** Sets the home folder whose `runtime/` receives the files, for this thread and its workers. */
export function unpackUnder(home: string): void {
  setEnvironmentData(HOME_KEY, home);
}

export function unpackHome(): string {
  return getEnvironmentData(HOME_KEY) as string;
}

/** Unpacks a file or folder, and returns the folder that `path` is relative to. */
export function unpackPath(path: string): string {
  return unpack(() => [path]);
}

export function unpackPackage(name: string): string {
  return unpack((manifest) => manifest.packages[name] ?? []);
}

function unpack(choose: (manifest: Manifest) => string[]): string {
  const manifest: Manifest = JSON.parse(getAsset('manifest.json', 'utf8'));
  const parent = join(unpackHome(), 'runtime');
  const root = join(parent, manifest.id);
  const wanted = choose(manifest);
  const files = manifest.files.filter(
    (file) => !verified.has(file) && wanted.some((path) => file === path || file.startsWith(`${path}/`)),
  );
  if (files.length === 0) return root;
  try {
    for (const folder of [parent, root]) makePrivate(folder);
    fs.utimesSync(root, new Date(), new Date());
    for (const file of files) {
      ensureFile(join(root, file), Buffer.from(getRawAsset(file) as ArrayBuffer));
      verified.add(file);
    }
  } catch (cause) {
    const remedy = 'Choose a folder of your own, with 100 MB free, with --home.';
    throw new DeskhandError('unavailable', `Cannot unpack into ${root}: ${messageOf(cause)}.`, remedy, { cause });
  }
  removeUnused(parent);
  return root;
}

function makePrivate(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Windows has no file modes: the folder inherits the permissions of the user's profile.
  if (!process.getuid) return;
  const found = fs.lstatSync(folder);
  if (!found.isDirectory() || found.uid !== process.getuid() || found.mode & 0o022) {
    throw new Error(`${folder} is a link, or others can write to it; remove it`);
  }
}

/** Writes the file unless it is already identical. Comparing the bytes is faster than hashing them. */
function ensureFile(path: string, bytes: Buffer): void {
  if (hasContent(path, bytes)) return;
  const tempFile = `${path}.${process.pid}-${threadId}.tmp`;
  try {
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    fs.writeFileSync(tempFile, bytes, { mode: 0o600 });
    fs.renameSync(tempFile, path);
  } catch (error) {
    fs.rmSync(tempFile, { force: true });
    // Another server got there first, and Windows does not replace a library that is loaded.
    if (!hasContent(path, bytes)) throw error;
  }
}

function hasContent(path: string, bytes: Buffer): boolean {
  try {
    return fs.readFileSync(path).equals(bytes);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return false;
    throw error;
  }
}

/** Removes the folders of versions that have not been used for `KEEP_UNUSED_MS`. */
function removeUnused(parent: string): void {
  for (const name of fs.readdirSync(parent).filter((each) => /^[\da-f]{16}$/.test(each))) {
    const folder = join(parent, name);
    try {
      if (Date.now() - fs.statSync(folder).mtimeMs > KEEP_UNUSED_MS) fs.rmSync(folder, { recursive: true });
    } catch {
      // It is in use after all, or another server is removing it.
    }
  }
}
