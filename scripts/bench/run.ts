// npm run bench -- [AREA…] [--row TEXT] [--runs N] [--no-peers] [--only NAME]
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

export interface Options {
  /** Whether the row of this name was asked for. */
  wants(row: string): boolean;
  /** `--runs`: overrides the number of timings behind each median. */
  runs: number | undefined;
  peers: boolean;
  /** Whether the contender of this name was asked for. */
  enters(contender: string): boolean;
}

/** What scripts/bench/AREA.ts exports: it prints its tables on stdout. */
export type Bench = (options: Options) => Promise<void>;

const AREAS = ['startup', 'jobs', 'browser', 'shell', 'flows', 'desktop', 'wayland', 'ocr', 'profiles', 'scale'];
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    row: { type: 'string', multiple: true },
    only: { type: 'string', multiple: true },
    runs: { type: 'string' },
    'no-peers': { type: 'boolean' },
  },
});
const moduleOf = (area: string) => join(import.meta.dirname, `${area}.ts`);

if (positionals.some((area) => !AREAS.includes(area)) || !/^[1-9]\d*$/.test(values.runs ?? '1')) {
  console.error(`Usage: npm run bench -- [${AREAS.join('|')}]… [--row TEXT] [--runs N] [--no-peers] [--only NAME]`);
  process.exit(2);
}
if (!process.env.DESKHAND_TEST_COMMAND) {
  execFileSync(process.execPath, [resolve(import.meta.dirname, '../build.ts')], { stdio: 'inherit' });
}

const options: Options = {
  wants: (row) => values.row?.some((text) => row.toLowerCase().includes(text.toLowerCase())) ?? true,
  runs: values.runs === undefined ? undefined : Number(values.runs),
  peers: !values['no-peers'],
  enters: (contender) => values.only?.some((name) => name.toLowerCase() === contender.toLowerCase()) ?? true,
};
const memory = Math.round(totalmem() / 2 ** 30);
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${memory} GiB, ${process.platform}, Node ${process.version}`);
for (const area of positionals.length > 0 ? positionals : AREAS.filter((each) => existsSync(moduleOf(each)))) {
  console.log(`\n## ${area}\n`);
  const { bench } = (await import(`./${area}.ts`)) as { bench: Bench };
  await bench(options);
}
