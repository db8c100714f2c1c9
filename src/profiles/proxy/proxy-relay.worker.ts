// A profile's relay once several clients share its browser, since the one that launched it may then end first.
import type { Server } from 'node:net';
import { isRunning } from '../../core/lock.ts';
import { Relay, type RelaySetup } from './relay.ts';

const POLL_MS = 100;

process.once('message', async ({ proxy, rules, browserPid }: RelaySetup, listener: Server) => {
  const relay = new Relay(proxy, rules);
  relay.serve(browserPid);
  await relay.listen(listener);
  setInterval(() => isRunning(browserPid) || process.exit(0), POLL_MS);
  process.send?.(true, () => process.connected && process.disconnect());
});
