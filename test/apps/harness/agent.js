import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch, startServer } from '../../harness/client.js';
import { USER } from './service.js';

/** Deskhand for a web job. It may type `{{PASSWORD}}` on loopback, and use the files in `folder`. */
export async function startAgent({ args = [] } = {}) {
  const folder = scratch();
  const secrets = join(scratch(), 'secrets.env');
  writeFileSync(secrets, `PASSWORD=${USER.password}\nPASSWORD_HOSTS=127.0.0.1\n`);
  const server = await startServer({ args: ['--headless', '--secrets', secrets, '--allow-path', folder, ...args] });
  return { ...server, folder };
}
