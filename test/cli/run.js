import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { COMMAND, scratch } from '../harness/client.js';

/** Runs `deskhand ARGS` as a person would, in a home of its own. */
export async function deskhand(args, { env = {}, input = '', home = scratch(), cwd = home, command = COMMAND } = {}) {
  const child = spawn(command[0], [...command.slice(1), ...args], {
    env: { PATH: process.env.PATH, HOME: home, ...env },
    cwd,
  });
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { code, stdout, stderr, all: stdout + stderr, home };
}
