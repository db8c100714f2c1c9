import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../harness/client.js';
import { startMariaDb, startPhp } from '../harness/lamp.js';
import { freePort, webApp } from '../harness/service.js';

const INSTALLED = '/usr/share/phpmyadmin';

const SEED = `USE shop;
  CREATE TABLE products (id INT PRIMARY KEY, name VARCHAR(60), price DECIMAL(8,2), stock INT, supplier VARCHAR(60));
  INSERT INTO products VALUES
    (1, 'Desk', 249.00, 4, 'Alder Works'), (2, 'Desk lamp', 39.90, 12, 'Lindström'),
    (3, 'Notebook, ruled', 3.50, 230, 'O''Neill Paper'), (4, 'Pencil', 0.80, 0, NULL),
    (5, 'Ruler 12"', 2.25, 12, 'Alder Works'), (6, 'Stapler', 14.00, 7, 'Quarry Tools')`;

const START = `<?php define('ROOT_PATH', __DIR__ . '/'); require '${INSTALLED}/index.php';`;
const PATHS = `<?php return ['configFile' => getenv('PHPMYADMIN_CONFIG_FILE'), 'tempDir' => ROOT_PATH . 'tmp/']
  + require '${INSTALLED}/libraries/vendor_config.php';`;

/** A web root that links to Debian's copy, but for the two files that would lead to /etc and /var. */
function makeRoot() {
  const root = scratch();
  for (const [folder, own, text] of [
    ['', 'index.php', START],
    ['libraries', 'vendor_config.php', PATHS],
  ]) {
    mkdirSync(join(root, folder), { recursive: true });
    writeFileSync(join(root, folder, own), text);
    for (const name of readdirSync(join(INSTALLED, folder))) {
      if (name !== own && name !== 'libraries') symlinkSync(join(INSTALLED, folder, name), join(root, folder, name));
    }
  }
  return root;
}

/** phpMyAdmin on the database `shop`, which has the table `products`. `sql(text)` reads it. */
export async function startPhpMyAdmin() {
  const database = await startMariaDb('shop', [SEED], (server) => server.sql(SEED));
  const port = await freePort();
  const php = await startPhp(makeRoot(), port, '/index.php', {
    PHPMYADMIN_CONFIG_FILE: join(import.meta.dirname, 'config.php'),
    PHPMYADMIN_SOCKET: database.socket,
  });
  return webApp(port, [php, database], { sql: database.sql });
}
