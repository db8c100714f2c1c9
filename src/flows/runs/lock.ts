import { join } from 'node:path';
import { type Lock, takeLock } from '../../core/lock.ts';
import { homeFolder } from '../../core/settings/home.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { quote } from '../../core/text.ts';
import type { RunHeader } from './journal.ts';
import { digestOf } from './plan.ts';

/** Two processes that ran one flow in one profile could each take the same row. */
export function lockRuns(settings: Settings, { flow, profile }: RunHeader): Lock {
  const name = Buffer.from(digestOf([flow, profile]), 'base64url').toString('hex');
  return takeLock(join(homeFolder(settings, 'flows', 'runs'), `${name}.lock`), {}, `The flow ${quote(flow)}`);
}
