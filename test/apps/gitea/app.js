import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { CONDA } from '../harness/install.js';
import { copyOfTemplate, freePort, responds, run, startService, USER, webApp } from '../harness/service.js';

const GITEA = join(CONDA, 'bin/gitea');

export const REPOSITORY = `/${USER.name}/handbook`;
export const LABELS = { bug: '#ee0701', 'bug report needed': '#fbca04', documentation: '#0075ca', question: '#cc317c' };
/** Issue 1, which has these comments. */
export const FIRST_ISSUE = {
  title: 'Plan the spring release',
  body: 'What is left to do?',
  comments: ['The changelog is ready.', 'We ship on Tuesday.'],
};

/** Writes the settings for the data in `folder`, and gives the options to run Gitea with them. */
function configure(folder, port) {
  const settings = `
RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = ${process.getuid() === 0}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[cron.update_checker]
ENABLED = false
[oauth2]
ENABLED = false
[actions]
ENABLED = false
`;
  writeFileSync(join(folder, 'app.ini'), settings);
  return [['--work-path', folder, '--config', join(folder, 'app.ini')], { env: { HOME: folder }, cwd: folder }];
}

/** Gitea with one user and one repository. `api(path)` reads its REST API, below that repository. */
export async function startGitea() {
  const folder = await copyOfTemplate('gitea', [CONDA, String(configure), JSON.stringify(USER)], async (template) => {
    const [paths, options] = configure(template, 3000);
    const user = ['--username', USER.name, '--password', USER.password, '--email', USER.email];
    await run(GITEA, [...paths, 'migrate'], options);
    await run(GITEA, [...paths, 'admin', 'user', 'create', ...user, '--must-change-password=false'], options);
  });
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const [paths, options] = configure(folder, port);
  const service = await startService(GITEA, [...paths, 'web'], {
    ...options,
    ready: responds(`${origin}/api/healthz`),
  });

  let authorization = `Basic ${btoa(`${USER.name}:${USER.password}`)}`;
  async function request(path, body) {
    const headers = { authorization, 'content-type': 'application/json' };
    const response = await fetch(origin + path, { headers, method: body ? 'POST' : 'GET', body: JSON.stringify(body) });
    if (!response.ok) assert.fail(`Gitea answered ${path} with ${response.status}: ${await response.text()}`);
    return response;
  }
  const json = async (path, body) => (await request(`/api/v1${path}`, body)).json();
  const api = (path, body) => json(`/repos${REPOSITORY}${path}`, body);

  async function issues() {
    const all = [];
    for (let page = 1; ; page++) {
      const some = await api(`/issues?state=all&limit=50&page=${page}`);
      if (some.length === 0) return all.sort((a, b) => a.number - b.number);
      all.push(...some);
    }
  }

  try {
    // A password is hashed anew for each request, which is slow; a token is not.
    authorization = `token ${(await json(`/users/${USER.name}/tokens`, { name: 'checks', scopes: ['all'] })).sha1}`;
    // A repository's hooks hold the settings' path, so it cannot be part of the template.
    await json('/user/repos', { name: 'handbook', auto_init: true, readme: 'Default', default_branch: 'main' });
    for (const [name, color] of Object.entries(LABELS)) await api('/labels', { name, color });
    await api('/issues', { title: FIRST_ISSUE.title, body: FIRST_ISSUE.body });
    for (const body of FIRST_ISSUE.comments) await api('/issues/1/comments', { body });
  } catch (error) {
    await service[Symbol.asyncDispose]();
    throw error;
  }

  return webApp(port, [service], {
    api,
    /** Every issue, oldest first. */
    issues,
    /** The bytes at a path, such as an attachment's. */
    download: async (path) => Buffer.from(await (await request(path)).arrayBuffer()),
    /** A committed file's text. */
    file: async (path) => (await request(`/api/v1/repos${REPOSITORY}/raw/${path}`)).text(),
  });
}
