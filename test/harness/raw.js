import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { COMMAND, scratch, until } from './client.js';

export const INITIALIZE = {
  jsonrpc: '2.0',
  id: 0,
  method: 'initialize',
  params: { protocolVersion: '2024-11-05', capabilities: {}, clientInfo: { name: 'test' } },
};

export function toolCall(id, name, args) {
  return { jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: args } };
}

/** The server on bare pipes, for what no well-behaved client library would send. */
export function startRaw({ args = [], env = {}, home = scratch() } = {}) {
  const child = spawn(COMMAND[0], [...COMMAND.slice(1), ...args], {
    cwd: '/',
    env: { PATH: process.env.PATH, DESKHAND_HOME: home, ...env },
  });
  const messages = [];
  let stderr = '';
  // Anything but JSON on stdout throws here, and fails the test.
  createInterface({ input: child.stdout }).on('line', (line) => messages.push(JSON.parse(line)));
  child.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  const exited = once(child, 'close').then(([code]) => code);
  return {
    child,
    home,
    messages,
    exited,
    stderr: () => stderr,
    send(...lines) {
      for (const line of lines) child.stdin.write(typeof line === 'string' ? line : `${JSON.stringify(line)}\n`);
    },
    reply: (id) => until(() => messages.find((each) => each.id === id && !each.method), `the reply to ${id}`, 60_000),
    end() {
      child.stdin.end();
      return exited;
    },
    async [Symbol.asyncDispose]() {
      child.kill();
      await exited;
    },
  };
}
