// The person's everyday browser is reached through its own switch. While that is on, the browser listens on loopback,
// writes the address into DevToolsActivePort, and asks the person about each connection.
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { DeskhandError } from '../../../core/error.ts';
import { unreadableFolder } from '../../protected-folder.ts';
import { browserPidOf } from '../launch/singleton.ts';

/** A switch that is on. */
export interface Switch {
  endpoint: string;
  /** When it was turned on, or the browser started. */
  since: number;
  browserPid: number | undefined;
  refusalFile: string;
}

/** The address in a user-data folder's DevToolsActivePort, which stays behind when the browser stops listening. */
export function readPortFile(folder: string): { endpoint: string; port: number; since: number } | undefined {
  const path = join(folder, 'DevToolsActivePort');
  try {
    const [, port, route] = /^(\d+)\s+(\/\S+)/.exec(readFileSync(path, 'utf8')) ?? [];
    if (!port) return undefined;
    return { endpoint: `ws://127.0.0.1:${port}${route}`, port: Number(port), since: statSync(path).mtimeMs };
  } catch (error) {
    const refusal = unreadableFolder(folder, error);
    if (refusal) throw refusal;
    return undefined;
  }
}

/** Undefined if the switch is off or the browser is closed. Looking does not make the browser ask. */
export async function findSwitch(folder: string, refusalFile: string): Promise<Switch | undefined> {
  const found = readPortFile(folder);
  const browserPid = browserPidOf(folder);
  if (!found) return undefined;
  const socket = connect(found.port, '127.0.0.1');
  try {
    await once(socket, 'connect');
    return { endpoint: found.endpoint, since: found.since, browserPid, refusalFile };
  } catch {
    return undefined;
  } finally {
    socket.destroy();
  }
}

/** As the browser last saved it. */
export function isSwitchSaved(folder: string): boolean {
  try {
    const state = JSON.parse(readFileSync(join(folder, 'Local State'), 'utf8'));
    return state.devtools.remote_debugging['user-enabled'] === true;
  } catch {
    return false;
  }
}

export function declinedError(remedy = 'To be asked again, they restart the MCP client.'): DeskhandError {
  const cause = 'The person has declined or ended remote debugging, so Deskhand does not connect or ask again.';
  return new DeskhandError('refused', cause, remedy);
}

/** The person has declined, or has ended the connection. */
export function recordRefusal({ refusalFile, since }: Switch): void {
  writeFileSync(refusalFile, JSON.stringify({ since, at: Date.now() }), { mode: 0o600 });
}

/** A refusal holds for every Deskhand that was running at the time, until the switch is turned on anew. */
export function isRefused({ refusalFile, since }: Switch): boolean {
  try {
    const refusal = JSON.parse(readFileSync(refusalFile, 'utf8')) as { since: number; at: number };
    return refusal.since === since && refusal.at > performance.timeOrigin;
  } catch {
    return false;
  }
}
