import { z } from 'zod';
import type { Extracted, ExtractRequest } from '../../browser/reading/extract.ts';
import type { Answer, Call } from '../../core/call.ts';
import { LIMITS } from '../../core/limits.ts';
import { quote } from '../../core/text.ts';
import { MAX_READING_CHARS, pickParams } from '../../steps/step.ts';
import type { Tool } from '../definition.ts';
import { pageTool } from './page-tool.ts';
import { actions } from './step-tool.ts';

const text = () => z.string().optional();
const flag = () => z.boolean().optional();
const target = pickParams('ref', 'selector');

export const snapshotTool = pageTool({
  name: 'browser_snapshot',
  description:
    'The page as @ref [role] "name" lines, the view first. find gives the rows with some text; full, all in order.',
  params: { selector: text(), find: text(), full: flag() },
  writes: false,
  budget: LIMITS.answerChars,
  async run(args, tab, call) {
    const chars = args.full && args.max_chars === LIMITS.answerChars ? MAX_READING_CHARS : args.max_chars;
    const { text, note } = await (await actions()).snapshot(tab, { ...args, chars }, call);
    if (args.find === undefined && args.selector === undefined) (await actions()).dropLateChanges(call);
    if (note) call.notices.push(note);
    return { text, paged: true };
  },
});

const extracting = () => import('../../browser/reading/extract.ts');

async function answerExtract(reading: Promise<Extracted>, call: Call): Promise<Answer> {
  const { value, hasMore, saved } = await reading;
  if (hasMore) call.notices.push('The page goes on beyond that count.');
  return typeof value === 'string' ? { text: value, verbatim: !saved } : { json: value };
}

const extractFromTab = pageTool({
  name: 'browser_extract',
  description:
    "The page's or an element's content as Markdown or exact text, or a whole table as csv or json. " +
    'Also reads a PDF (pages; file if downloaded), and with ocr a canvas. path saves it all.',
  params: { ...target, ...pickParams('format', 'path', 'pages', 'file', 'ocr') },
  writes: { onlyWith: 'path', file: true, destructive: false, action: () => 'save the content of the page' },
  budget: 8000,
  async run({ ref, max_chars, offset = 0, ...request }, tab, call) {
    const { extract } = await extracting();
    return answerExtract(
      extract(tab, { ...request, selector: ref ?? request.selector }, offset + max_chars, call),
      call,
    );
  },
});

export const extractTool: Tool = {
  ...extractFromTab,
  async run(args, app, call) {
    const request = args as ExtractRequest;
    if (request.file === undefined) return extractFromTab.run(args, app, call);
    const { extractFile } = await extracting();
    return answerExtract(extractFile(app, request.file, request, (args.offset ?? 0) + args.max_chars, call), call);
  },
};

export const screenshotTool = pageTool({
  name: 'browser_screenshot',
  description: 'A picture of the view, the whole page or an element.',
  params: { path: text(), full_page: flag(), ...target },
  writes: {
    onlyWith: 'path',
    file: true,
    destructive: false,
    action: ({ path = '' }) => `save to ${quote(path)} a picture of the page`,
  },
  run: async (args, tab, call) => (await actions()).screenshot(tab, args, call),
});
