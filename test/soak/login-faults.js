import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { browserOf } from '../browser/rig.js';
import { endProcesses, relink, signedIn, startClient, startLoginSite, withDescendants } from '../browser/shared-rig.js';
import { scratch, until } from '../harness/client.js';
import { isRunning } from '../harness/processes.js';

/** The age of a login or logout that must last. */
const SAVED_MS = 2000;

/** Faults that end one profile's servers or browser. After each, the profile must be as it was two seconds before. */
export async function loginFaults({ below, pick }) {
  const site = await startLoginSite();
  const options = { home: scratch(), env: { TMPDIR: scratch() } };
  const start = (more) => startClient(site, { ...options, ...more });
  let expected = /Cookies: none/;

  async function assertState(client) {
    const answer = await client.visit('/who');
    assert.match(answer, expected);
    assert.doesNotMatch(answer, /temporary/);
  }

  /** One client or two, of which one logs in or out. `fault` gets them with the one that launched the browser first. */
  async function afterChange(fault, count = 1 + below(2)) {
    const clients = [];
    try {
      while (clients.length < count) await assertState(clients[clients.push(await start()) - 1]);
      const user = below(3) ? `u${below(1e6)}` : undefined;
      await pick(clients).visit(user ? `/login?${user}` : '/logout');
      expected = user ? signedIn(user) : /Cookies: none/;
      await delay(SAVED_MS);
      await fault(clients);
      await assertState(clients.find(({ pid }) => isRunning(pid)) ?? clients[clients.push(await start()) - 1]);
      return user ? 'login kept' : 'logout kept';
    } finally {
      await Promise.all(clients.map((client) => client.close()));
    }
  }

  const temporaryProfiles = () =>
    readdirSync(options.env.TMPDIR).filter((name) => name.startsWith('deskhand-private-'));
  const kinds = {
    'SIGTERM to every process': () =>
      afterChange((clients) => endProcesses(clients.flatMap(withDescendants), 'SIGTERM')),
    'every process killed, and a new host name': () =>
      afterChange(async (clients) => {
        await endProcesses(clients.flatMap(withDescendants));
        relink(join(options.home, 'default-profile/SingletonLock'), `container-${below(1e6)}-7`);
      }),
    'logged-in browser killed': () => afterChange(([first]) => endProcesses([browserOf(first)])),
    'first of two clients killed': () => afterChange(([first]) => endProcesses([first]), 2),
    async 'server with a temporary profile killed'() {
      await using holder = await start();
      await assertState(holder);
      await using other = await start({ args: ['--block-host', 'localhost'] });
      assert.match(await other.visit('/login?other'), /temporary profile/);
      await endProcesses(withDescendants(other));
      await using next = await start();
      await assertState(next);
      await until(() => temporaryProfiles().length === 0, 'the temporary profile to be swept');
      return 'swept';
    },
  };
  return { kinds, [Symbol.asyncDispose]: () => site.close() };
}
