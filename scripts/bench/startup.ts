// From starting the process to the replies that a client waits for before it shows the server as ready.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { executableName, HOST, RELEASE } from '../build/project.ts';
import { DESKHAND, Server } from './client.ts';
import { median, type Row, ratioTable } from './measure.ts';
import { installPeers } from './peers.ts';
import type { Bench } from './run.ts';

const PEER = 'Playwright MCP';
const EXECUTABLE = 'The executable';
const STEPS = ['initialize', 'tools/list'] as const;
type Times = Record<(typeof STEPS)[number], number>;

async function start(command: string[]): Promise<Times> {
  const began = performance.now();
  await using server = await Server.start(command);
  const initialize = performance.now() - began;
  const { tools } = await server.request<{ tools: { name: string }[] }>('tools/list');
  const listed = performance.now() - began;
  assert.ok(tools.some(({ name }) => name === 'browser_navigate'));
  return { initialize, 'tools/list': listed };
}

export const bench: Bench = async ({ wants, runs = 21, peers }) => {
  const executable = join(RELEASE, executableName(HOST));
  const commands = new Map([['The package', DESKHAND]]);
  if (existsSync(executable)) commands.set(EXECUTABLE, [executable]);
  else console.error('To measure the executable too, first run: npm run build:sea');
  const ours = [...commands.keys()];
  if (peers) {
    const packages = installPeers('startup', { '@playwright/mcp': '0.0.88' });
    commands.set(PEER, [process.execPath, join(packages, '@playwright/mcp/cli.js')]);
  }

  const times = new Map([...commands.keys()].map((name) => [name, [] as Times[]]));
  // In turns, so that a change in the machine's load falls on all alike. The first round only warms caches.
  for (let round = 0; round <= runs; round++) {
    for (const [name, command] of commands) times.get(name)?.push(await start(command));
  }
  const figure = (name: string, step: keyof Times) => {
    const counted = times.get(name)?.slice(1);
    return counted && median(counted.map((each) => each[step]));
  };
  const rows = ours.flatMap((name) =>
    STEPS.map(
      (step): Row => ({
        name: `${name}: start to the ${step} reply`,
        unit: 'ms',
        figures: { Deskhand: figure(name, step), [PEER]: figure(PEER, step) },
        target: 2,
      }),
    ),
  );
  console.log(ratioTable(rows.filter(({ name }) => wants(name))));
};
