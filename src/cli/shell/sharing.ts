// Which commands may share a session. Each must get exactly its own gate, folders, hosts and secrets.
import { isDeepStrictEqual } from 'node:util';
import { readSettings, type Settings } from '../../core/settings/settings.ts';
import { NAMED_SETTINGS } from '../flags.ts';

/** The session takes these from each command in turn. */
const PER_COMMAND = new Set(['confirm', 'readOnly', 'tools', 'allowPath', 'secrets', 'session', 'home']);
/** These only choose the browser or a wait, so a command that does not give them takes the session's. */
const INHERITED = /^(headless|browserPath|attach\w*|cdpUrl|effectTimeoutMs)$/;
/** A session's desktop and its browser's proxy are those of the environment that started it. */
const VARIABLES = /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|(https?|all|no)_proxy)$/i;

export interface Origin {
  settings: Settings;
  env: NodeJS.ProcessEnv;
}

/** The flag or variable in which a command differs from its session in a way that cannot be changed, if any. */
export function conflictBetween(session: Origin, command: Origin): string | undefined {
  const defaults = readSettings(['--home', command.settings.home], {}).settings;
  const setting = NAMED_SETTINGS.find(({ key }) => {
    const [own, given, unset] = [session.settings, command.settings, defaults].map(
      (each) => each[key as keyof Settings],
    );
    return !PER_COMMAND.has(key) && !isDeepStrictEqual(own, given) && !(INHERITED.test(key) && given === unset);
  });
  const variables = Object.keys({ ...session.env, ...command.env }).filter((name) => VARIABLES.test(name));
  return setting?.flag ?? setting?.variable ?? variables.find((name) => session.env[name] !== command.env[name]);
}
