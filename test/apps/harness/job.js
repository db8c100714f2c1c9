import { after, before, test } from 'node:test';
import { startAgent } from './agent.js';

/**
 * Runs a job's tasks in order, as tests, in one application with one agent. A task's `run(agent, app)` is
 * Deskhand's way to do it. Its `check(app, outcome)` looks at the application's data, and holds for any agent.
 * With DESKHAND_TEST_TRANSCRIPT=1, each call and its answer are printed.
 */
export function testJob({ start, tasks, agentFor = () => startAgent() }) {
  let app;
  let agent;
  before(async () => {
    app = await start();
    agent = await agentFor(app);
  });
  after(async () => {
    await agent?.close();
    await app?.close();
  });
  for (const { name, run, check } of tasks) {
    test(name, async () => {
      try {
        await check(app, await run(agent, app));
      } finally {
        const calls = agent.transcript.splice(0);
        if (process.env.DESKHAND_TEST_TRANSCRIPT) {
          for (const { tool, given, answer } of calls) console.log(`> ${tool} ${JSON.stringify(given)}\n${answer}`);
        }
      }
    });
  }
}
