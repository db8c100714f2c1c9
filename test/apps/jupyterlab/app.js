import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../harness/client.js';
import { CONDA } from '../harness/install.js';
import { freePort, responds, startService, USER, webApp, writeFiles } from '../harness/service.js';

/** Indented, with blank lines and a long one, and longer than the editor's view. */
const script = [
  '"""Prices in €, by region."""',
  '',
  ...Array.from({ length: 40 }, (_, at) => [
    `def price_${at}(amount):`,
    `    if amount > ${at * 10}:`,
    `        return amount * 1.${at}  # two  spaces`,
    '    return 0',
    '',
  ]).flat(),
  `REGIONS = [${Array.from({ length: 30 }, (_, at) => `"region ${at}"`).join(', ')}]`,
  '',
].join('\n');

const notebook = {
  nbformat: 4,
  nbformat_minor: 5,
  metadata: { kernelspec: { name: 'python3', display_name: 'Python 3 (ipykernel)', language: 'python' } },
  cells: [
    { id: 'sum', cell_type: 'code', metadata: {}, source: 'sum(range(1000))', outputs: [], execution_count: null },
  ],
};

export const FILES = {
  ...Object.fromEntries(
    ['alpha', 'bravo', 'charlie', 'delta', 'echo', 'foxtrot'].map((name) => [`${name}.txt`, `This is ${name}.\n`]),
  ),
  'prices.py': script,
  'stock.csv': 'item,count\nbolt,0042\nnut,17\nwasher  M4,230\n',
  'analysis.ipynb': JSON.stringify(notebook),
};

/** JupyterLab on a folder of FILES. The user's password is its token. `file(name)` reads a saved file. */
export async function startJupyterLab() {
  const [home, folder] = [scratch(), scratch()];
  writeFiles(folder, FILES);
  writeFiles(home, {
    '.jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings': JSON.stringify({
      fetchNews: 'false',
      checkForUpdates: false,
    }),
    '.bashrc': "PS1='$ '\n",
  });
  const port = await freePort();
  const args = [
    ...['--no-browser', '--allow-root', '--ip=127.0.0.1', `--port=${port}`, '--ServerApp.port_retries=0'],
    `--ServerApp.root_dir=${folder}`,
    '--ServerApp.terminado_settings={"shell_command":["bash"]}',
    '--LabApp.extension_manager=readonly',
    '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
  ];
  const service = await startService(join(CONDA, 'bin/jupyter-lab'), args, {
    env: { HOME: home, PATH: `${CONDA}/bin:${process.env.PATH}`, JUPYTER_TOKEN: USER.password },
    cwd: folder,
    ready: responds(`http://127.0.0.1:${port}/api`),
  });
  return webApp(port, [service], { folder, file: (name) => readFileSync(join(folder, name), 'utf8') });
}
