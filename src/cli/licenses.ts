import { readFileSync } from 'node:fs';
import { runtimePath } from '../core/shipped/runtime.ts';

export function run(): void {
  console.log(readFileSync(runtimePath('THIRD-PARTY-LICENSES.txt'), 'utf8').trimEnd());
}
