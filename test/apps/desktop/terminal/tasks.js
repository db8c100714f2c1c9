import assert from 'node:assert/strict';
import { startDesktopAgent } from '../agent.js';
import { startSession } from '../session.js';

/** Longer than the terminal is high, with what recognition misreads and a line that wraps. */
const LOG = [
  ...Array.from({ length: 60 }, (_, at) => `${at}\tlI1O0 ${(at * 7919).toString(36)}`),
  `  indented, Größe €12.50 日本 ${'x'.repeat(150)}`,
  '',
  'exit code 0',
].join('\n');

const readOutput = {
  name: "read a command's output exactly",
  async run(agent, session) {
    await agent.exec(
      { op: 'launch', app: 'Xfce Terminal' },
      { op: 'type', text: `cat ${session.path('build.log')}\n` },
      { op: 'wait', text: 'exit code' },
    );
    return (await agent.ok('desktop_extract')).text;
  },
  check: (_, text) => assert.ok(text.includes(`build.log\n${LOG}\n$`), text),
};

export const job = {
  start: () => startSession({ files: { 'build.log': `${LOG}\n` } }),
  agentFor: startDesktopAgent,
  tasks: [readOutput],
};
