// The short form. `npm run soak` sets SOAK=full.
import { test } from 'node:test';
import { faults } from './faults.js';
import { load } from './load.js';

const { calls, count } = process.env.SOAK === 'full' ? { calls: 10_000, count: 200 } : { calls: 600, count: 15 };
const seed = Number(process.env.SOAK_SEED ?? 1);
const options = { timeout: 3_600_000 };

test(`${calls} mixed calls leave memory flat, and no process, handle or file behind`, options, (t) =>
  load({ calls, seed, report: (line) => t.diagnostic(line) }),
);

test(`after each of ${count} faults the answer is true and the next call works`, options, (t) =>
  faults({ count, seed, report: (line) => t.diagnostic(line) }),
);
