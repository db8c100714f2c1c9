import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { readOdt, readPdf } from '../../harness/files.js';
import { startDesktopAgent } from '../agent.js';
import { convert, startSession, writerDocument } from '../session.js';

const letter = (firm, style) => [
  { style: 'Standard', text: `Offer from ${firm}` },
  { style, text: 'Project overview' },
  { style: 'Standard', text: `${firm} builds the bridge in May, and ${firm} paints it in June.` },
];

const revise = {
  name: 'replace a name, set a heading style and export a PDF',
  async run(agent, session) {
    await agent.exec({ op: 'launch', app: 'LibreOffice Writer', path: session.path('offer.odt') });
    await agent.exec(
      { op: 'click', text: 'Project overview' },
      { op: 'fill', label: 'Paragraph Style', text: 'Heading 2', submit: true },
      { op: 'menu', text: 'Edit > Find and Replace' },
    );
    await agent.exec(
      { op: 'fill', label: 'Find', text: 'Acme' },
      { op: 'fill', label: 'Replace', text: 'Müller & Co' },
      { op: 'click', text: 'Replace All' },
      { op: 'click', text: 'Close' },
      { op: 'press', key: 'ctrl+s' },
      { op: 'menu', text: 'File > Export As > Export Directly as PDF' },
    );
    await agent.exec({ op: 'fill', label: 'Name', text: 'final.pdf', submit: true });
  },
  async check(session) {
    const wanted = letter('Müller & Co', 'Heading 2');
    assert.deepEqual(await readOdt(session.path('offer.odt')), wanted);
    const [page] = await readPdf(session.path('final.pdf'));
    assert.equal(page.trim().replace(/\s+/g, ' '), wanted.map(({ text }) => text).join(' '));
  },
};

async function start() {
  const session = await startSession({ files: { 'offer.fodt': writerDocument(letter('Acme', 'Standard')) } });
  copyFileSync(await convert(session.path('offer.fodt'), 'odt'), session.path('offer.odt'));
  return session;
}

export const job = { start, agentFor: startDesktopAgent, tasks: [revise] };
