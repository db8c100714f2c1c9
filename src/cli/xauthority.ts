import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** GNOME's and KDE's Xauthority files, which get a new random suffix at each login. */
const PER_LOGIN = /^(\.mutter-Xwaylandauth\.|xauth_)\w{6}$/;

/**
 * If `XAUTHORITY` names the file of an earlier login, as recorded by `deskhand install`, points it at the current one.
 */
export function renewXauthority(env: NodeJS.ProcessEnv): void {
  const recorded = env.XAUTHORITY ?? '';
  const folder = dirname(recorded);
  if (!PER_LOGIN.test(basename(recorded)) || existsSync(recorded) || !existsSync(folder)) return;
  const [newest] = readdirSync(folder)
    .filter((name) => PER_LOGIN.test(name))
    .map((name) => ({ path: join(folder, name), found: lstatSync(join(folder, name)) }))
    .filter(({ found }) => found.isFile() && found.uid === process.getuid?.())
    .sort((a, b) => b.found.mtimeMs - a.found.mtimeMs);
  if (newest) env.XAUTHORITY = newest.path;
}
