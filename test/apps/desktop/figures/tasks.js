import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { readXlsx } from '../../harness/files.js';
import { startDesktopAgent } from '../agent.js';
import { convert, startSession, writerDocument } from '../session.js';

const SALES = [
  ['North', 18305.17],
  ['South', 9081.1],
  ['Öresund', -450.08],
  ['West', 110011.01],
];
/** The figures are on the second page. */
const REPORT = [
  'Annual report',
  ...Array.from({ length: 55 }, (_, at) => `Note ${at + 1}`),
  ...SALES.map(([region, sum]) => `Sales in ${region}: ${sum.toFixed(2)}`),
];

async function start() {
  const text = writerDocument(REPORT.map((text) => ({ style: 'Standard', text })));
  const session = await startSession({ files: { 'report.fodt': text } });
  copyFileSync(await convert(session.path('report.fodt'), 'pdf'), session.path('report.pdf'));
  return session;
}

const copyFigures = {
  name: 'copy figures from a PDF into a new sheet',
  async run(agent, session) {
    await agent.exec({ op: 'launch', app: 'Document Viewer', path: session.path('report.pdf') });
    const { text } = await agent.ok('desktop_extract');
    const rows = [...text.matchAll(/^Sales in (.+): (\S+)$/gm)].map(([, region, sum]) => `${region}\t${sum}\n`);
    await agent.exec(
      { op: 'launch', app: 'LibreOffice Calc' },
      { op: 'type', text: rows.join('') },
      { op: 'menu', text: 'File > Save As' },
    );
    await agent.exec({ op: 'fill', label: 'Name', text: session.path('sales.xlsx'), submit: true });
    await agent.exec({ op: 'click', text: 'Use Excel 2007-365 Format' });
  },
  check: async (session) => assert.deepEqual((await readXlsx(session.path('sales.xlsx'))).rows, SALES),
};

export const job = { start, agentFor: startDesktopAgent, tasks: [copyFigures] };
