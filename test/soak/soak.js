import { test } from 'node:test';
import { faults } from './faults.js';
import { load } from './load.js';

export function soak(calls, count, env = {}) {
  const seed = Number(process.env.SOAK_SEED ?? 1);
  const options = { timeout: 3_600_000 };
  test(`${calls} mixed calls leave memory flat, and no process, handle or file behind`, options, () =>
    load({ calls, seed, env, report: console.log }),
  );
  test(`after each of ${count} faults the answer is true and the next call works`, options, () =>
    faults({ count, seed, report: console.log }),
  );
}
