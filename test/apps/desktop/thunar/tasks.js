import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { startDesktopAgent } from '../agent.js';
import { startSession } from '../session.js';

const FILES = {
  'draft.txt': 'the draft',
  'invoice-17.txt': 'seventeen',
  'invoice-18.txt': 'eighteen',
  'notes.txt': 'stays',
  'Archive/older.txt': 'older',
};

function filesIn(session) {
  const entries = readdirSync(session.folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const paths = entries.map(({ parentPath, name }) => `${parentPath}/${name}`);
  return Object.fromEntries(paths.map((path) => [path.slice(session.folder.length + 1), readFileSync(path, 'utf8')]));
}

const rename = {
  name: 'rename a file, with its extension',
  async run(agent, session) {
    await agent.exec(
      { op: 'launch', app: 'Thunar File Manager', path: session.folder },
      { op: 'menu', text: 'View > List View' },
    );
    await agent.exec({ op: 'click', text: 'draft.txt' }, { op: 'press', key: 'F2' });
    await agent.exec({ op: 'fill', label: 'Enter the new name', text: 'Offer Zürich.md', submit: true });
  },
  check(session) {
    const { 'draft.txt': draft, ...others } = FILES;
    assert.deepEqual(filesIn(session), { ...others, 'Offer Zürich.md': draft });
  },
};

const move = {
  name: 'move two files into a folder',
  run: (agent) =>
    agent.exec(
      { op: 'click', text: 'invoice-17.txt' },
      { op: 'click', text: 'invoice-18.txt', modifiers: ['ctrl'] },
      { op: 'drag', from: 'invoice-18.txt', to: 'Archive' },
    ),
  check: (session) =>
    assert.deepEqual(filesIn(session), {
      'Offer Zürich.md': 'the draft',
      'notes.txt': 'stays',
      'Archive/older.txt': 'older',
      'Archive/invoice-17.txt': 'seventeen',
      'Archive/invoice-18.txt': 'eighteen',
    }),
};

export const job = { start: () => startSession({ files: FILES }), agentFor: startDesktopAgent, tasks: [rename, move] };
