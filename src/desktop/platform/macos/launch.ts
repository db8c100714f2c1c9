import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { DeskhandError, type ErrorCode } from '../../../core/error.ts';
import { quote } from '../../../core/text.ts';
import type { Pointer } from '../native/ffi.ts';
import type { Application, Launch, Launched } from '../platform.ts';
import { CORE_FOUNDATION, cf, coreServices } from './api.ts';
import { constant, own, ownOrFail, primitiveOf } from './foundation.ts';
import { requireSession } from './permissions.ts';

const FINDER = '/System/Library/CoreServices/Finder.app';
/** Utilities, and the folders that suites install, lie one level down. */
const SEARCH_DEPTH = 2;
/** kLSRolesViewer and kLSRolesEditor, without kLSRolesShell: the role of a program that runs the file. */
const DOCUMENT_ROLES = 0x6;
const kLSAcceptDefault = 1;
const OPEN_TIMEOUT_MS = 15_000;
/** Opening these runs code or installs something. Many are folders, with no exec bit or first bytes to tell by. */
const RUNS_CODE =
  /\.(app|appex|command|tool|terminal|term|workflow|action|shortcut|scptd?|applescript|m?pkg|prefpane|saver|mobileconfig|(file|inet|web)loc|jar|jnlp|py|sh)\/*$/i;

export function applications(): Application[] {
  const folders = ['/Applications', '/System/Applications', join(homedir(), 'Applications')];
  return [FINDER, ...folders.flatMap((folder) => bundlesIn(folder, SEARCH_DEPTH))].map((id) => {
    const name = basename(id, '.app');
    return { id, name: localizedName(id) ?? name, otherNames: [name] };
  });
}

export function launch({ application, path }: Launch): Launched {
  requireSession();
  const file = quote(basename(path ?? ''));
  if (path && RUNS_CODE.test(path)) {
    throw refusal('refused', `${file} is a program or a script, and launch opens only documents.`);
  }
  if (application && path && application !== FINDER && !opensAsDocument(application, path)) {
    const cause = `${quote(basename(application, '.app'))} does not open ${file}.`;
    throw refusal('bad_argument', cause, 'Launch the file without app, or the application without path.');
  }
  // `open` passes its environment on to the program, and ours may hold keys.
  const env = { HOME: homedir(), PATH: '/usr/bin:/bin:/usr/sbin:/sbin' };
  const args = [...(application ? ['-a', application] : []), ...(path ? [path] : [])];
  const { status, stderr, error } = spawnSync('/usr/bin/open', args, {
    env,
    encoding: 'utf8',
    timeout: OPEN_TIMEOUT_MS,
  });
  if (status === 0) return {};
  // Gatekeeper may be asking the person about a program that has never run.
  if (error)
    throw new DeskhandError('timeout', `macOS did not answer: ${error.message}.`, undefined, { sent: 'unknown' });
  throw refusal(
    'failed',
    `macOS could not open it: ${quote(stderr.trim())}.`,
    application ? undefined : 'Name one with app.',
  );
}

function bundlesIn(folder: string, depth: number): string[] {
  try {
    return readdirSync(folder).flatMap((name) => {
      if (name.startsWith('.')) return [];
      const path = join(folder, name);
      return name.endsWith('.app') ? path : depth > 1 ? bundlesIn(path, depth - 1) : [];
    });
  } catch {
    // It is missing, or is a file.
    return [];
  }
}

function localizedName(path: string): string | undefined {
  const result: [Pointer | null] = [null];
  const key = constant(CORE_FOUNDATION, 'kCFURLLocalizedNameKey');
  const name = cf.CFURLCopyResourcePropertyForKey(urlOf(path, true), key, result, null) && primitiveOf(own(result[0]));
  return typeof name === 'string' ? name.replace(/\.app$/, '') : undefined;
}

function opensAsDocument(application: string, path: string): boolean {
  const accepts: [number] = [0];
  const [item, target] = [urlOf(path, statSync(path).isDirectory()), urlOf(application, true)];
  return (
    coreServices.LSCanURLAcceptURL(item, target, DOCUMENT_ROLES, kLSAcceptDefault, accepts) === 0 && accepts[0] !== 0
  );
}

function urlOf(path: string, isFolder: boolean): Pointer {
  const encoded = Buffer.from(path);
  return ownOrFail(cf.CFURLCreateFromFileSystemRepresentation(null, encoded, encoded.length, isFolder), 'a URL');
}

function refusal(code: ErrorCode, cause: string, remedy?: string): DeskhandError {
  return new DeskhandError(code, cause, remedy, { sent: 'no' });
}
