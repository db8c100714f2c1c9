import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { scratch } from '../../harness/client.js';
import { copyOfTemplate, responds, run, startService, USER } from './service.js';

/** Small files make a data folder quick to copy. */
const INNODB = ['--innodb-log-file-size=4M', '--innodb-buffer-pool-size=32M', '--innodb-flush-log-at-trx-commit=0'];
const QUERY = `
  $db = new mysqli('localhost', $argv[2], $argv[3], '', 0, $argv[1]);
  $db->set_charset('utf8mb4');
  $db->multi_query($argv[4]);
  do { $result = $db->store_result(); } while ($db->next_result());
  echo json_encode($result ? $result->fetch_all(MYSQLI_ASSOC) : []);`;

/** MariaDB on a Unix socket alone. `sql(text)` gives the last statement's rows, with every value a string or null. */
async function serve(data) {
  const folder = scratch();
  const socket = join(folder, 'socket');
  const paths = [`--datadir=${data}`, `--socket=${socket}`, `--tmpdir=${folder}`, `--pid-file=${folder}/pid`];
  const options = ['--no-defaults', `--user=${userInfo().username}`, '--skip-networking', ...paths, ...INNODB];
  const service = await startService('/usr/sbin/mariadbd', [...options, '--character-set-server=utf8mb4'], {
    ready: () => existsSync(socket),
  });
  const sqlAs = (name, password) => async (text) =>
    JSON.parse(await run('php', ['-r', QUERY, '--', socket, name, password, text]));
  return { ...service, socket, sql: sqlAs(USER.name, USER.password), sqlAsRoot: sqlAs('root', '') };
}

/** A server with a fresh copy of the database `name`, as `seed(server)` left it. `inputs` is what `seed` depends on. */
export async function startMariaDb(name, inputs, seed) {
  const version = await run('/usr/sbin/mariadbd', ['--version']);
  const data = await copyOfTemplate(name, [version, String(seed), JSON.stringify(USER), ...inputs], async (folder) => {
    const options = [`--datadir=${folder}`, '--auth-root-authentication-method=normal', '--skip-test-db', ...INNODB];
    await run('mariadb-install-db', ['--no-defaults', `--user=${userInfo().username}`, '--force', ...options]);
    await using server = await serve(folder);
    await server.sqlAsRoot(`CREATE DATABASE ${name};
      CREATE USER ${USER.name}@localhost IDENTIFIED BY '${USER.password}';
      GRANT ALL ON ${name}.* TO ${USER.name}@localhost`);
    await seed(server);
    process.kill(server.pid, 'SIGTERM');
    await server.exited;
  });
  const server = await serve(data);
  return { ...server, sql: (text) => server.sql(`USE ${name}; ${text}`) };
}

/** PHP's own web server. It is ready when the path `probe` answers. */
export function startPhp(root, port, probe, env) {
  const settings = ['opcache.enable_cli=1', `session.save_path=${scratch()}`, 'allow_url_fopen=0'];
  return startService('php', [...settings.flatMap((each) => ['-d', each]), '-S', `127.0.0.1:${port}`, '-t', root], {
    env: { PHP_CLI_SERVER_WORKERS: '4', ...env },
    ready: responds(`http://127.0.0.1:${port}${probe}`),
  });
}
