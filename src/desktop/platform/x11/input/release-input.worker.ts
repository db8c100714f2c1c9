// Runs once a server has died without closing its connection.
import { Deadline } from '../../../../core/deadline.ts';
import { LIMITS } from '../../../../core/limits.ts';
import { connect } from '../connect.ts';

/** Whoever takes the input lock lets go of what a dead Deskhand has left down. */
async function release(): Promise<void> {
  const platform = await connect();
  await platform.input.withLock(new Deadline(LIMITS.callMs), () => platform.input.flush());
}

void release().finally(() => process.exit());
