// Starts a session's process, which outlives the command that needed it.
import { spawn } from 'node:child_process';
import { parse } from 'node:path';
import { isSea } from 'node:sea';
import { setTimeout as pause } from 'node:timers/promises';
import { DeskhandError } from '../../core/error.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { runtimePath } from '../../core/shipped/runtime.ts';
import { type Delivery, deliver } from './client.ts';
import { addressFile } from './protocol.ts';

const START_MS = 20_000;
const RETRY_MS = 10;

/** Hands the command to its session, which is started if it is not running. */
export async function deliverToSession(
  { home, session }: Settings,
  argv: string[],
): Promise<Exclude<Delivery, 'no session'>> {
  let starting = false;
  for (const end = performance.now() + START_MS; performance.now() < end; await pause(RETRY_MS)) {
    const delivery = await deliver(addressFile(home, session), argv);
    if (delivery !== 'no session') return delivery;
    if (starting) continue;
    starting = true;
    const args = [
      ...(isSea() ? [] : [runtimePath('deskhand.cjs')]),
      'session',
      'serve',
      '--home',
      home,
      '--session',
      session,
    ];
    // It must not keep a project's folder in use. It ends at once if another holds the session, which may be ending.
    const child = spawn(process.execPath, args, {
      cwd: parse(process.execPath).root,
      detached: true,
      stdio: 'ignore',
      windowsHide: true,
    });
    child.once('exit', () => setTimeout(() => (starting = false), 200).unref()).unref();
  }
  throw new DeskhandError('unavailable', `The session ${session} did not start.`, 'deskhand session serve shows why.');
}
