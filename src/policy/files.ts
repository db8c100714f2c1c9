import { access, constants, lstat, mkdir, readlink, realpath, stat } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createFile, replaceFile } from '../core/atomic-write.ts';
import { codeOf, DeskhandError, messageOf } from '../core/error.ts';
import { absolutePath } from '../core/settings/absolute-path.ts';
import { possibleHomes, thisMachine } from '../core/settings/default-home.ts';
import type { Settings } from '../core/settings/settings.ts';
import { assertKind, type FileKind } from './file-kinds.ts';

/** Names of files and folders that hold credentials. They are refused in any folder. */
const CREDENTIAL_NAMES =
  /^(\.ssh|\.gnupg|\.aws|\.azure|\.kube|\.docker|\.password-store|\.netrc|\.git-credentials|\.npmrc|\.pypirc|\.mozilla|\.pki)$/i;
const USER_CREDENTIAL_FOLDERS = [
  '.config/gcloud',
  '.config/gh',
  '.config/google-chrome',
  '.config/chromium',
  '.config/microsoft-edge',
  '.config/BraveSoftware',
  '.local/share/keyrings',
  'Library/Keychains',
  'Library/Application Support/Google/Chrome',
  'Library/Application Support/Microsoft Edge',
  'Library/Application Support/BraveSoftware',
  'Library/Application Support/Chromium',
  'Library/Application Support/Firefox',
  'AppData/Local/Google/Chrome/User Data',
  'AppData/Local/Microsoft/Edge/User Data',
  'AppData/Local/BraveSoftware',
  'AppData/Local/Chromium',
  'AppData/Roaming/Mozilla',
  'AppData/Roaming/Microsoft/Credentials',
  'AppData/Roaming/Microsoft/Protect',
];
/** The only parts of Deskhand's home that tools can reach. */
const ALLOWED_HOME_SUBFOLDERS = ['downloads', 'output'];
/** Linux's own limit. */
const MAX_SYMLINKS = 40;

/** A path that has passed the checks for writing. Get it before doing the work, so that a refusal comes first. */
export interface OutputFile {
  path: string;
  /** Atomic: if it fails, the earlier file stays. */
  write(data: string | Uint8Array): Promise<void>;
}

/** Limits the files that tools read and write to the allowed folders. Symlinks are resolved before each check. */
export class Files {
  /** The client's roots, as folders. The server keeps this current. */
  roots: Promise<string[]> = Promise.resolve([]);
  #settings: Settings;
  #commandFolder: string | undefined;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** For a shell command: its own allowed folders, and relative paths from the folder that it was given in. */
  serveCommand(settings: Settings, folder: string): void {
    this.#settings = settings;
    this.#commandFolder = folder;
  }

  /** The real path of an existing file that tools may read. A relative path is looked up in each allowed folder. */
  async readable(given: string, { folders = false } = {}): Promise<string> {
    const bases = [
      await this.#relativeBase(),
      this.#inHome('output'),
      ...(await this.#projectFolders()),
      this.#inHome('downloads'),
    ];
    const candidates = [...new Set(bases.map((base) => expand(given, base)))];
    for (const candidate of candidates) {
      const path = await this.#checkAllowed(candidate);
      const found = await stat(path).catch(() => undefined);
      if (found?.isFile() || (folders && found?.isDirectory())) return path;
      if (found) throw new DeskhandError('bad_argument', `${path} is not a regular file.`);
    }
    throw new DeskhandError('not_found', `There is no file at ${candidates.join(' or ')}.`);
  }

  /** A relative path goes to the output folder, or to a shell command's own. `overwrite` replaces only a file of the same `kind`. */
  async writable(given: string, overwrite: boolean | undefined, kind: FileKind): Promise<OutputFile> {
    const path = await this.#checkAllowed(expand(given, await this.#relativeBase()));
    const existsError = () =>
      new DeskhandError('refused', `${path} exists.`, 'Choose another path, or pass overwrite:true.');
    const cannotWrite = (cause: unknown): never => {
      if (codeOf(cause) === 'EEXIST' && !overwrite) throw existsError();
      const message = `Cannot write ${path}: ${messageOf(cause)}.${found ? ' The earlier file is unchanged.' : ''}`;
      throw new DeskhandError('failed', message, undefined, { cause });
    };
    const found = await lstat(path).catch(() => undefined);
    const ownFolders = await Promise.all(ALLOWED_HOME_SUBFOLDERS.map((name) => realPath(this.#inHome(name))));
    if ((found && !found.isFile()) || ownFolders.includes(path))
      throw new DeskhandError('bad_argument', `${path} is not a regular file.`);
    if (found) {
      await assertKind(path, kind);
      if (!overwrite) throw existsError();
      // A rename would replace a file that its owner has made read-only.
      await access(path, constants.W_OK).catch(cannotWrite);
    }
    let mayReplace = overwrite;
    const write = async (data: string | Uint8Array) => {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 })
        .then(() => (mayReplace ? replaceFile : createFile)(path, data))
        .catch(cannotWrite);
      mayReplace = true;
    };
    return { path, write };
  }

  async #checkAllowed(absolute: string): Promise<string> {
    const path = await realPath(absolute);
    if (await this.#isPrivate(absolute, path)) {
      throw new DeskhandError(
        'refused',
        `${absolute} is where keys, secrets or profiles are kept; no tool can reach it.`,
      );
    }
    const folders = [
      ...(await this.#projectFolders()),
      tmpdir(),
      ...ALLOWED_HOME_SUBFOLDERS.map((name) => this.#inHome(name)),
    ];
    const holders = (await Promise.all(folders.map((folder) => realPath(folder)))).filter((folder) =>
      isInside(path, folder),
    );
    if (holders.some((folder) => !isHidden(relative(folder, path)))) return path;
    const named = `${absolute}${path === absolute ? '' : ` (really ${path})`}`;
    if (holders.length > 0) {
      const remedy = 'The person can allow it by naming the hidden file or folder itself in --allow-path.';
      throw new DeskhandError('refused', `${named} is hidden, or is in a hidden folder.`, remedy);
    }
    throw new DeskhandError(
      'refused',
      `${named} is outside the allowed folders: ${folders.join(', ')}.`,
      'Use one of them, or ask the person to start Deskhand with --allow-path FOLDER.',
    );
  }

  async #isPrivate(absolute: string, path: string): Promise<boolean> {
    if ([absolute, path].some((each) => each.split(sep).some((name) => CREDENTIAL_NAMES.test(name)))) return true;
    // The temporary folder is allowed, except for Deskhand's private folders in it, such as temporary profiles.
    const [inTemporary = ''] = relative(await realPath(tmpdir()), path).split(sep);
    if (/^deskhand-private-/i.test(inTemporary)) return true;
    const { home, secrets } = this.#settings;
    const homes = [home, ...possibleHomes(thisMachine())];
    if (
      await insideAny(
        path,
        homes.flatMap((each) => ALLOWED_HOME_SUBFOLDERS.map((name) => join(each, name))),
      )
    ) {
      return secrets !== undefined && (await insideAny(path, [secrets]));
    }
    const keys = USER_CREDENTIAL_FOLDERS.map((folder) => join(homedir(), folder));
    return insideAny(path, [...homes, ...keys, ...(secrets ? [secrets] : [])]);
  }

  /** A command that is given in a folder which tools may not use, such as the person's home, gets the output folder. */
  async #relativeBase(): Promise<string> {
    const allowed = this.#commandFolder && (await this.#checkAllowed(this.#commandFolder).catch(() => undefined));
    return allowed || this.#inHome('output');
  }

  async #projectFolders(): Promise<string[]> {
    const roots = await this.roots;
    const cwd = process.cwd();
    const tooWide = cwd === parse(cwd).root || isInside(await realPath(homedir()), cwd) || isSystemFolder(cwd);
    return [...roots, ...(roots.length > 0 || tooWide ? [] : [cwd]), ...this.#settings.allowPath];
  }

  #inHome(name: string): string {
    return join(this.#settings.home, name);
  }
}

/** Clients on Windows and macOS start their servers in System32 or in their own program folder, which is no project. */
function isSystemFolder(folder: string): boolean {
  const { env, platform } = process;
  if (platform === 'darwin') return /^\/(System|Library|Applications)(\/|$)/.test(folder);
  if (platform !== 'win32') return false;
  const usual = /^[a-z]:\\(Windows|Program Files( \(\w+\))?|ProgramData)(\\|$)/i;
  const named = [env.SYSTEMROOT, env.PROGRAMFILES, env.APPDATA, env.LOCALAPPDATA];
  return usual.test(folder) || named.some((each) => each && isInside(folder, each));
}

function expand(given: string, base: string): string {
  // "Copy as path" on Windows adds the quotes.
  const path = given.trim().replace(/^"(.*)"$/s, '$1');
  if (path.includes('\0')) throw new DeskhandError('bad_argument', 'A path cannot hold a NUL character.');
  return absolutePath(path.startsWith('file://') ? fileURLToPath(path) : path, base);
}

/** Like `realpath`, but also for a path that does not exist yet and for a dangling symlink. */
async function realPath(path: string, links = 0): Promise<string> {
  try {
    return await realpath(path);
  } catch {
    if (links > MAX_SYMLINKS) throw new DeskhandError('bad_argument', `${path} is a loop of links.`);
    if (dirname(path) === path) return path;
    const parent = await realPath(dirname(path), links);
    const target = await readlink(path).catch(() => undefined);
    return target === undefined ? join(parent, basename(path)) : realPath(resolve(parent, target), links + 1);
  }
}

async function insideAny(path: string, folders: string[]): Promise<boolean> {
  return (await Promise.all(folders.map((folder) => realPath(folder)))).some((folder) => isInside(path, folder));
}

/** Hidden names hold settings, credentials and history: `.env`, `.git`. */
function isHidden(relativePath: string): boolean {
  return relativePath.split(sep).some((name) => name.startsWith('.'));
}

function isInside(path: string, folder: string): boolean {
  const relativePath = relative(folder, path);
  return relativePath !== '..' && !relativePath.startsWith(`..${sep}`) && !isAbsolute(relativePath);
}
