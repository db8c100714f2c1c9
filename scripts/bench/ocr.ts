import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../test/harness/client.js';
import { residentMegabytes } from '../../test/harness/processes.js';
import { DESKHAND, Server } from './client.ts';
import { median, type Row, ratioTable } from './measure.ts';
import { type Label, missed, type Screen } from './ocr/score.ts';
import { SCREENS, type Trial } from './ocr/screens.ts';
import { installPeers } from './peers.ts';
import type { Bench } from './run.ts';

const PEERS = ['ppu-paddle-ocr', '@gutenye/ocr-node', 'Tesseract'];
const PACKAGES = { 'ppu-paddle-ocr': '6.3.0', '@gutenye/ocr-node': '1.4.8', 'onnxruntime-node': '1.31.1' };
const SCALES = { '1080p': 1, '4K': 2 };

interface Work {
  name: string;
  screens: keyof typeof SCREENS;
  /** How many screens, at 1080p and at 4K. */
  counts: number[];
  /** The least ratios to the best peer. */
  faster?: number;
  fewerMisses?: number;
}

const WORK: Work[] = [
  { name: 'A new screen, generated', screens: 'plain', counts: [5, 2], faster: 3, fewerMisses: 3 },
  { name: 'The same screen after a scroll', screens: 'scrolled', counts: [3, 1], faster: 10 },
  { name: 'The same screen with a new dialog', screens: 'dialog', counts: [3, 1], faster: 10 },
  { name: 'Blurred, faint, enlarged or textured', screens: 'hard', counts: [8, 0], fewerMisses: 2 },
  { name: "Real programs' windows", screens: 'programs', counts: [4, 1], faster: 3, fewerMisses: 1 },
  { name: 'Real pages in Chromium', screens: 'manual', counts: [3, 0], faster: 3, fewerMisses: 1 },
];

function start(reader: string): Promise<Server> {
  if (reader === 'Deskhand') return Server.start(DESKHAND);
  const server = join(import.meta.dirname, 'ocr/peer-server.ts');
  return Server.start([process.execPath, server, reader, installPeers('ocr', PACKAGES)]);
}

async function read(server: Server, { png, labels }: Screen) {
  const path = join(scratch(), 'screen.png');
  writeFileSync(path, png);
  const begun = performance.now();
  const { first } = await server.call('desktop_perceive', { path, max_chars: 1_000_000 });
  const ms = performance.now() - begun;
  const found: Label[] = JSON.parse(first).elements.map(
    ({ text, rect }: { text: string; rect: Record<string, number> }) => ({
      text,
      rect: { width: rect.w, height: rect.h, ...rect },
    }),
  );
  return { ms, misses: missed(labels, found).length };
}

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

export const bench: Bench = async ({ wants, runs = Infinity, peers }) => {
  const sets: { trials: Trial[]; labels: number; time: Row; misses: Row }[] = [];
  for (const [size, scale] of Object.entries(SCALES)) {
    for (const work of WORK) {
      const [name, count] = [`${work.name}, ${size}`, Math.min(runs, work.counts[scale - 1] ?? 0)];
      if (count === 0 || !wants(name)) continue;
      const trials = await SCREENS[work.screens](scale, count);
      const labels = sum(trials.map((trial) => trial.labels.length));
      const time = { name, unit: 'ms', figures: {}, target: work.faster };
      const misses = { name: `${name} (${labels} labels)`, unit: '%', figures: {}, target: work.fewerMisses };
      sets.push({ trials, labels, time, misses });
    }
  }
  const memory: Row = { name: 'Resident memory at the end', unit: 'MB', figures: {} };
  const warmUps = await SCREENS.warmUp(1, 1);
  for (const reader of ['Deskhand', ...(peers ? PEERS : [])]) {
    console.error(`Reading with ${reader}`);
    await using server = await start(reader);
    for (const screen of warmUps) await read(server, screen);
    for (const { trials, labels, time, misses } of sets) {
      const results = [];
      for (const trial of trials) {
        // No peer takes anything from one picture to a different one.
        if (trial.earlier && reader === 'Deskhand') await read(server, trial.earlier);
        results.push(await read(server, trial));
      }
      time.figures[reader] = median(results.map(({ ms }) => ms));
      misses.figures[reader] = (100 * sum(results.map((each) => each.misses))) / labels;
    }
    if (reader !== 'Tesseract') memory.figures[reader] = residentMegabytes(server.pid);
  }
  console.log(`### Time\n\n${ratioTable([...sets.map(({ time }) => time), memory])}\n`);
  console.log(`### Labels missed\n\n${ratioTable(sets.map(({ misses }) => misses))}\n`);
};
