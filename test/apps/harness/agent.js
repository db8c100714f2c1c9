import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { refOf, scratch, startServer, until } from '../../harness/client.js';
import { USER } from './service.js';

/**
 * Deskhand for a web job. It may type `{{PASSWORD}}` on loopback, and use the files in `folder`. `transcript` holds each
 * call with its answer, and an answer has `ref(wanted)`.
 */
export async function startAgent({ args = /** @type {string[]} */ ([]) } = {}) {
  const folder = scratch();
  const secrets = join(scratch(), 'secrets.env');
  writeFileSync(secrets, `PASSWORD=${USER.password}\nPASSWORD_HOSTS=127.0.0.1\n`);
  const server = await startServer({ args: ['--headless', '--secrets', secrets, '--allow-path', folder, ...args] });
  const transcript = [];

  async function ok(tool, given) {
    const entry = { tool, given, answer: '' };
    transcript.push(entry);
    const result = await server.ok(tool, given);
    entry.answer = result.all;
    assert.ok(!result.all.includes(USER.password), 'an answer shows the password');
    return Object.assign(result, { ref: (wanted) => refOf(result.all, wanted) });
  }

  return {
    folder,
    home: server.home,
    transcript,
    ok,
    // On a busy machine an application may take longer than a wait's default.
    exec: (...steps) =>
      ok('browser_exec', { steps: steps.map((step) => (step.op === 'wait' ? { timeout_ms: 40_000, ...step } : step)) }),
    /** The path of a download: from the answer that started it, or else from the list, once it is whole. */
    async downloaded(answer, name) {
      const pathIn = (text) => text.split('"').find((part) => part.startsWith('/') && part.endsWith(`/${name}`));
      return pathIn(answer.all) ?? until(async () => pathIn((await ok('browser_list_downloads')).all), name);
    },
    close: server.close,
    [Symbol.asyncDispose]: server.close,
  };
}
