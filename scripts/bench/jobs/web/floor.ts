// What no tool could save in a web task: the browser's start, the application's requests, and the words on its pages.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findBrowser } from '../../../../src/browser/sources/launch/find.ts';
import { startAgent } from '../../../../test/apps/harness/agent.js';
import { scratch } from '../../../../test/harness/client.js';
import type { Agent, Job, Scene, Suite } from '../job.ts';

/** From and to, by `Date.now()`. */
type Span = [number, number];

interface LogEvent {
  type: number;
  phase: number;
  time: string;
  source: { id: number };
  params?: { url?: string; headers?: string[] };
}

/** The application's requests in a log of Chrome's, without the streams that stay open. */
function requestsIn(log: string): Span[] {
  const [head = '', ...lines] = log.split('\n');
  const { logEventTypes, logEventPhase, timeTickOffset } = JSON.parse(`${head.replace(/,$/, '')}}`).constants;
  const events: LogEvent[] = lines.flatMap((line) => (/^\{.*\},$/.test(line) ? JSON.parse(line.slice(0, -1)) : []));
  return [...Map.groupBy(events, ({ source }) => source.id).values()].flatMap((own): Span[] => {
    const timeOf = (phase: number) =>
      Number(own.find((each) => each.type === logEventTypes.REQUEST_ALIVE && each.phase === phase)?.time) +
      Number(timeTickOffset);
    const span: Span = [timeOf(logEventPhase.PHASE_BEGIN), timeOf(logEventPhase.PHASE_END)];
    const isOwn = own.some(({ params }) => params?.url?.startsWith('http://127.0.0.1:'));
    const isStream = own.some(({ params }) => String(params?.headers).includes('text/event-stream'));
    return isOwn && !isStream && span.every(Number.isFinite) ? [span] : [];
  });
}

/** For how much of a task any of the spans is under way. */
function timeCovered(spans: Span[], [start, end]: Span): number {
  let [covered, reach] = [0, start];
  for (const [from, to] of spans.toSorted(([a], [b]) => a - b)) {
    covered += Math.max(0, Math.min(to, end) - Math.max(from, reach));
    reach = Math.max(reach, to);
  }
  return covered;
}

/** The names, values and text in the lines of the answers, each once, with no refs, roles, states or quotes. */
function wordsIn(answers: string[]): string {
  const lines = answers.flatMap((answer) => answer.match(/^[+~ ]*(@\d+ |").*/gm) ?? []);
  const words = lines.flatMap((line) =>
    [...line.matchAll(/(?:^| |value=)"((?:[^"\\]|\\.)+)"/g)].map(([, text]) => text),
  );
  return [...new Set(words)].join('\n');
}

/** Plays Deskhand's routes in a browser that logs its requests. */
export const floorOf: NonNullable<Suite['floorOf']> = async (job: Job, scene: Scene) => {
  const folder = scratch();
  const [browser, log] = [join(folder, 'browser'), join(folder, 'log.json')];
  const script = `#!/bin/sh\nexec "${findBrowser({ browserPath: undefined })}" "$@" --log-net-log="${log}"\n`;
  writeFileSync(browser, script, { mode: 0o755 });
  const agent: Agent = await startAgent({ args: ['--browser-path', browser] });
  const played: { span: Span; answers: string[] }[] = [];
  try {
    for (const task of job.tasks) {
      const start = Date.now();
      await task.run(agent, scene);
      played.push({ span: [start, Date.now()], answers: agent.transcript.splice(0).map(({ answer }) => answer) });
    }
  } finally {
    await agent.close();
  }
  const requests = requestsIn(readFileSync(log, 'utf8'));
  const launch: Span = [0, Math.min(...requests.map(([from]) => from))];
  return played.map(({ span, answers }) => ({
    calls: answers.length,
    bytes: Buffer.byteLength(wordsIn(answers)),
    ms: timeCovered([launch, ...requests], span),
  }));
};
