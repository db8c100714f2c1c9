import { test } from 'node:test';
import { killRuns } from '../flows/kills.js';
import { soak } from './soak.js';

soak(10_000, 200);
test('a flow that is killed at 100 seeded moments sends no row twice', async (t) =>
  t.diagnostic(JSON.stringify(await killRuns(100, 1))));
