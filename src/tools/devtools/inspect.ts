import { z } from 'zod';
import { LIMITS } from '../../core/limits.ts';
import { quote } from '../../core/text.ts';
import { pageTool } from '../browser/page-tool.ts';
import type { Tool } from '../definition.ts';

export const inspectTools: Tool[] = [
  pageTool({
    name: 'browser_console',
    description: "The tab's console messages and uncaught errors, numbered, oldest first.",
    params: {
      level: z.enum(['debug', 'log', 'info', 'warn', 'warning', 'error']).optional().describe('This level and above'),
      since: z.int().min(0).optional().describe('Only messages after this number'),
    },
    writes: false,
    budget: LIMITS.answerChars,
    duringDialog: true,
    async run({ level, since }, tab) {
      return { text: tab.consoleLog.list(level, since).join('\n') || 'No messages.' };
    },
  }),
  pageTool({
    name: 'browser_network',
    description: "The tab's requests, numbered; with id, one request's headers and bodies, credentials masked.",
    params: {
      filter: z.string().optional().describe('Text in the method, URL, type or status'),
      id: z.int().optional(),
    },
    writes: false,
    budget: LIMITS.answerChars,
    async run({ filter, id }, tab) {
      const log = tab.networkLog;
      return { text: id === undefined ? log.list(filter).join('\n') || 'No requests.' : await log.detail(id) };
    },
  }),
  pageTool({
    name: 'browser_pdf',
    description: 'Print the page to a PDF file.',
    params: { path: z.string() },
    writes: { destructive: true, file: true, action: ({ path }) => `save the page as ${quote(path)}` },
    async run({ path, overwrite }, tab, _call, app) {
      const file = await app.files.writable(path, overwrite, 'pdf');
      const pdf = await (await import('../../browser/devtools/pdf.ts')).printPdf(tab);
      await file.write(pdf);
      return { text: `Saved ${file.path} (${pdf.length} bytes).` };
    },
  }),
];
