import assert from 'node:assert/strict';
import { until } from '../../harness/client.js';
import { FILES, startJupyterLab } from './app.js';

export const LINE = 'Checked by Zoë (twice).';
export const COMMAND = 'cat stock.csv';

/** The first page and a kernel take longer than a wait's default on a busy machine. */
const timeout_ms = 60_000;

const open = (name) => ({ op: 'click', text: name, clicks: 2 });

const logIn = {
  name: 'log in with a secret',
  async run(agent, app) {
    await agent.ok('browser_navigate', { url: app.url('/lab') });
    await agent.exec(
      { op: 'fill', label: 'Password or token', text: '{{PASSWORD}}', submit: true },
      { op: 'wait', text: 'prices.py', timeout_ms },
    );
  },
  check: (app) => assert.match(app.log(), /302 POST \/login/),
};

const readFile = {
  name: 'open a file by its name and read it exactly',
  async run(agent) {
    const editor = await agent.exec(open('prices.py'), { op: 'wait', text: 'Prices in €' });
    return (await agent.ok('browser_extract', { ref: editor.ref('[textbox]'), format: 'text' })).text;
  },
  check: (app, text) => assert.equal(text, app.file('prices.py')),
};

const addLine = {
  name: 'add a line to a file',
  async run(agent) {
    await agent.exec(open('bravo.txt'), { op: 'wait', text: 'This is bravo.' });
    await agent.exec(
      { op: 'press', key: 'Control+End' },
      { op: 'type', text: LINE },
      { op: 'press', key: 'Control+s' },
    );
  },
  async check(app) {
    const changed = () => Object.keys(FILES).filter((name) => app.file(name) !== FILES[name]);
    await until(() => changed().length > 0, 'a file to be saved');
    assert.deepEqual(changed(), ['bravo.txt']);
    assert.equal(app.file('bravo.txt'), FILES['bravo.txt'] + LINE);
  },
};

const runCell = {
  name: 'run a cell',
  async run(agent) {
    // JupyterLab drops a run that is asked for before the kernel is ready.
    await agent.exec(open('analysis.ipynb'), { op: 'wait', text: 'Idle', timeout_ms });
    await agent.exec(
      { op: 'press', key: 'Shift+Enter' },
      { op: 'wait', text: '499500', timeout_ms },
      { op: 'press', key: 'Control+s' },
    );
  },
  async check(app) {
    await until(() => app.file('analysis.ipynb') !== FILES['analysis.ipynb'], 'the notebook to be saved');
    const [{ source, execution_count, outputs }] = JSON.parse(app.file('analysis.ipynb')).cells;
    assert.deepEqual(
      [source, execution_count, outputs.map(({ data }) => data['text/plain'])],
      [['sum(range(1000))'], 1, [['499500']]],
    );
  },
};

const readTerminal = {
  name: 'read the terminal',
  async run(agent) {
    const menu = ['File', 'New', 'Terminal'].map((text) => ({ op: 'click', text }));
    await agent.exec(...menu, { op: 'wait', text: 'Terminal 1', timeout_ms });
    await agent.exec({ op: 'type', text: COMMAND }, { op: 'press', key: 'Enter' });
    // The terminal is a canvas. The command has ended when the prompt is back.
    return until(async () => {
      const { text } = await agent.ok('browser_extract', { ocr: true, format: 'text' });
      return /\$ cat[^$]*^\$/m.test(text) && text;
    }, 'the prompt to be read');
  },
  check(app, text) {
    const lines = (each) => each.split('\n').flatMap((line) => line.trim().replace(/ +/g, ' ') || []);
    const output = text.slice(text.lastIndexOf(COMMAND) + COMMAND.length).split(/^\$/m)[0];
    assert.deepEqual(lines(output), lines(app.file('stock.csv')));
  },
};

export const job = { start: startJupyterLab, tasks: [logIn, readFile, addLine, runCell, readTerminal] };
