import { z } from 'zod';
import { LIMITS } from '../../core/limits.ts';
import { quote } from '../../core/text.ts';
import { MAX_READING_CHARS, pickParams } from '../../steps/step.ts';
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
    if (note) call.notices.push(note);
    return { text, paged: true };
  },
});

export const extractTool = pageTool({
  name: 'browser_extract',
  description: "The page's readable content as Markdown.",
  params: { selector: text() },
  writes: false,
  budget: 8000,
  async run({ selector, max_chars, offset = 0 }, tab, call) {
    const { text, partial } = await (await actions()).extract(tab, selector, offset + max_chars, call);
    if (partial) call.notices.push('The page goes on beyond that count.');
    return { text };
  },
});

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
