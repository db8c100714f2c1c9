import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { querySqlite } from '../harness/files.js';
import { CONDA } from '../harness/install.js';
import { copyOfTemplate, freePort, responds, run, startService, USER, webApp } from '../harness/service.js';

const PYTHON = join(CONDA, 'bin/python');
const SHOP = join(import.meta.dirname, 'shop');

const environment = (folder) => ({
  PYTHONPATH: import.meta.dirname,
  PYTHONPYCACHEPREFIX: join(CONDA, 'pycache'),
  DJANGO_SETTINGS_MODULE: 'shop.settings',
  DJANGO_SUPERUSER_PASSWORD: USER.password,
  SHOP_DATABASE: join(folder, 'shop.sqlite'),
});

/** Django's admin for a shop with 431 orders, 50 a page. `sql(text)` reads its database. */
export async function startDjango() {
  const sources = readdirSync(SHOP).map((name) => readFileSync(join(SHOP, name), 'utf8'));
  const folder = await copyOfTemplate('django', [CONDA, JSON.stringify(USER), ...sources], async (template) => {
    const manage = (...args) => run(PYTHON, ['-m', 'django', ...args], { env: environment(template) });
    await manage('migrate', '--run-syncdb');
    await manage('createsuperuser', '--noinput', '--username', USER.name, '--email', USER.email);
    await manage('shell', '-c', 'from shop.seed import seed; seed()');
  });
  const port = await freePort();
  const env = environment(folder);
  const service = await startService(PYTHON, ['-m', 'django', 'runserver', '--noreload', `127.0.0.1:${port}`], {
    env,
    ready: responds(`http://127.0.0.1:${port}/admin/login/`),
  });
  const sql = (text, ...values) => querySqlite(env.SHOP_DATABASE, text, ...values);
  return webApp(port, [service], {
    sql,
    /** Every order, as the admin lists them. */
    orders: () =>
      sql(`SELECT reference, customer.name AS customer, carrier.name AS carrier, status, placed, total, note
        FROM shop_order JOIN shop_customer customer ON customer.id = customer_id
        JOIN shop_carrier carrier ON carrier.id = carrier_id ORDER BY reference`),
  });
}
