import { chmod, cp, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { applyImport } from '../browser/cookies/import.ts';
import { decryptRows, readRows } from '../browser/cookies/installed/database.ts';
import { type InstalledProfile, installedProfiles, profilesIn } from '../browser/cookies/installed/profiles.ts';
import { installedBrowsers } from '../browser/sources/launch/find.ts';
import type { Call } from '../core/call.ts';
import { DeskhandError } from '../core/error.ts';
import { absolutePath } from '../core/settings/absolute-path.ts';
import { quote } from '../core/text.ts';
import { type CreateOptions, draftProfile } from './edit.ts';
import { isRemote, unsupportedOnGrid } from './engines.ts';
import type { Profiles } from './profiles.ts';
import { userDataOf } from './record.ts';

/**
 * Caches, open tabs, and what is encrypted with the key of the user's browser: cookies, which are decrypted and imported
 * separately, and saved passwords, cards and account tokens, which an agent's browser should not hold.
 */
const NOT_COPIED =
  /^(.*Cache|Service Worker\/CacheStorage|Sessions.*|(Network\/)?Cookies.*|(Login|Web|Account Web) Data.*|Sync Data|.*\/LOCK|LOCK|Singleton.*)$/;

function describeInstalled({ browser, directory, label }: InstalledProfile): string {
  return `${browser.name}:${directory}${label === directory ? '' : ` (${quote(label)})`}`;
}

/** One of the person's own profiles: by its path, its folder or its label, with `BROWSER:` in front where that is needed. */
export function findInstalledProfile(given: string | undefined): InstalledProfile {
  const { profiles: all, refusal } = installedProfiles();
  const fits = ({ browser, directory, label }: InstalledProfile) =>
    [directory, label, browser.name, `${browser.name}:${directory}`, `${browser.name}:${label}`].some(
      (each) => each.toLowerCase() === given?.trim().toLowerCase(),
    );
  const named = given === undefined ? all : all.filter(fits);
  const found = named.length > 0 || given === undefined ? named : profilesAt(absolutePath(given));
  // With no name given, the one profile that can be read need not be the one that is meant.
  if (refusal && (found.length === 0 || given === undefined)) throw refusal;
  if (found.length === 1 && found[0]) return found[0];
  const choices = (found.length > 0 ? found : all).map(describeInstalled).join(', ');
  const remedy = `Give --from the path of a profile's folder${choices && `, or one of: ${choices}`}.`;
  if (found.length > 0) throw new DeskhandError('ambiguous', 'Several browser profiles fit.', remedy);
  throw new DeskhandError('not_found', `No browser profile was found${given ? ` for ${quote(given)}` : ''}.`, remedy);
}

/** Makes a profile from a copy of `installed`, which is only read. Returns what became of its cookies. */
export async function importProfile(
  installed: InstalledProfile,
  options: CreateOptions,
  profiles: Profiles,
  call: Call,
) {
  const { store } = profiles;
  const sameBrowser = installedBrowsers().find(({ name }) => name === installed.browser.name)?.name;
  const profile = await draftProfile({ ...options, engine: options.engine ?? sameBrowser }, store, call);
  if (isRemote(profile.engine))
    throw unsupportedOnGrid('Importing a profile', 'Use browser_import_cookies on it instead.');
  const parsed = await decryptRows(installed, await readRows(installed), call.deadline.signal);
  await store.add(profile, call.deadline, (draft) => copy(installed, join(userDataOf(draft), 'Default')));
  const cookieImport = { ...parsed, source: describeInstalled(installed), otherDomains: 0 };
  return profiles.borrow(profile.name, call, (browser) => applyImport(browser, cookieImport, call.notices));
}

/** The path is that of one profile, or of a whole user-data folder. */
function profilesAt(path: string): InstalledProfile[] {
  const itself = profilesIn(dirname(path)).filter(({ directory }) => directory === basename(path));
  return itself.length > 0 ? itself : profilesIn(path);
}

async function copy({ userDataDir, directory }: InstalledProfile, to: string): Promise<void> {
  const from = join(userDataDir, directory);
  // Following links keeps the copy from ever writing through one into the original.
  await cp(from, to, {
    recursive: true,
    dereference: true,
    async filter(path) {
      if (NOT_COPIED.test(relative(from, path).replaceAll(sep, '/'))) return false;
      const found = await stat(path).catch(() => undefined);
      return found !== undefined && (found.isFile() || found.isDirectory());
    },
  });
  for (const folder of [to, dirname(to)]) await chmod(folder, 0o700);
}
