import { setTimeout as sleep } from 'node:timers/promises';
import { startAgent } from '../../test/apps/harness/agent.js';
import { desktopSuite } from './jobs/desktop/suite.ts';
import type { Agent, Job, Player, Scene, Task } from './jobs/job.ts';
import { describe, FLOOR, type Outcome, type Results, report } from './jobs/report.ts';
import { webSuite } from './jobs/web/suite.ts';
import type { Bench } from './run.ts';

async function deskhand(job: Job, scene: Scene): Promise<Player> {
  const agent: Agent = await (job.agentFor?.(scene) ?? startAgent());
  return {
    route: (task) => () => task.run(agent, scene),
    transcript: agent.transcript,
    graceMs: 0,
    [Symbol.asyncDispose]: async () => void (await agent.close()),
  };
}

async function check(assertions: () => unknown, end: number): Promise<void> {
  try {
    await assertions();
  } catch (error) {
    if (performance.now() >= end) throw error;
    await sleep(200);
    await check(assertions, end);
  }
}

async function play(player: Player, task: Task, scene: Scene): Promise<Outcome> {
  const route = player.route(task);
  if (!route) return 'no route';
  try {
    const start = performance.now();
    const outcome = await route();
    const ms = performance.now() - start;
    await check(() => task.check(scene, outcome), performance.now() + player.graceMs);
    const answers = player.transcript.map(({ answer }) => answer);
    return { calls: answers.length, bytes: Buffer.byteLength(answers.join('')), ms };
  } catch (error) {
    console.error((error as Error).message.slice(0, 800));
    return 'wrong';
  } finally {
    for (const { tool, given, answer } of player.transcript.splice(0)) {
      if (process.env.DESKHAND_TEST_TRANSCRIPT) console.error(`> ${tool} ${JSON.stringify(given)}\n${answer}`);
    }
  }
}

export const bench: Bench = async ({ wants, peers, enters }) => {
  for (const suite of [webSuite, desktopSuite]) {
    const jobs = Object.entries(suite.jobs).filter(([name]) => wants(`${suite.name}: ${name}`));
    if (jobs.length === 0) continue;
    const others = Object.entries(peers ? suite.peers() : {});
    const results: Results = new Map();
    for (const [jobName, job] of jobs) {
      const starts = [
        ['Deskhand', (scene: Scene) => deskhand(job, scene)] as const,
        ...others.map(([name, startFor]) => [name, startFor(jobName)] as const),
      ];
      // One contender at a time, each with fresh data.
      for (const [name, start] of starts.filter(([each]) => enters(each))) {
        const scene = start && (await job.start());
        try {
          await using player = scene && (await start(scene));
          for (const task of job.tasks) {
            const outcome = scene && player ? await play(player, task, scene) : 'no route';
            const row = `${jobName}: ${task.name}`;
            results.set(row, { ...results.get(row), [name]: outcome });
            console.error(`${name}, ${row}: ${describe(outcome)}`);
          }
        } finally {
          await scene?.close();
        }
      }
      if (!suite.floorOf || !enters(FLOOR)) continue;
      const scene = await job.start();
      const floors = await suite
        .floorOf(job, scene)
        .catch((error: Error) => console.error(`${FLOOR}, ${jobName}: ${error.message.slice(0, 800)}`));
      await scene.close();
      for (const [at, floor] of floors?.entries() ?? []) {
        const row = `${jobName}: ${job.tasks[at]?.name}`;
        results.set(row, { ...results.get(row), [FLOOR]: floor });
      }
    }
    console.log(`### ${suite.name}\n\n${report(results, suite.targets)}\n`);
  }
};
