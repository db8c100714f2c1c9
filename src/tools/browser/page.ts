import { z } from 'zod';
import { LIMITS } from '../../core/limits.ts';
import { clip, quote } from '../../core/text.ts';
import { literalText, type Tool } from '../definition.ts';
import { pageTool } from './page-tool.ts';

export const actions = () => import('../../browser/actions/index.ts');

const text = () => z.string().optional();
const flag = () => z.boolean().optional();
const target = { ref: text(), selector: text() };
const snapshot = flag();
export const button = z.enum(['left', 'right', 'middle']).optional();
export const direction = z.enum(['up', 'down', 'left', 'right']);
const state = z.enum(['attached', 'visible', 'hidden']).optional();

const LONGEST_WAIT_MS = 45_000;
const MOST_STEPS = 200;
/** What `full` raises the budget to: about as much as clients accept in one answer. */
const FULL_CHARS = 50_000;

export const navigateTool = pageTool({
  name: 'browser_navigate',
  description: 'Open a URL and get its snapshot, or with find only the matching parts.',
  params: { url: z.string(), find: text(), snapshot },
  opensTab: true,
  writes: {
    destructive: true,
    url: ({ url }) => url,
    action: ({ url }) => `open ${quote(clip(url.replace(/\/\/[^/]*@/, '//'), 300))}`,
  },
  run: async (args, tab, call) => ({ text: await (await actions()).go(tab, args.url, args, call) }),
});

function historyTool(way: 'back' | 'forward'): Tool {
  return pageTool({
    name: `browser_${way}`,
    description: `Go ${way}.`,
    params: { snapshot },
    writes: { destructive: true, action: () => `go ${way} from the page` },
    run: async (args, tab, call) => ({ text: await (await actions()).go(tab, way === 'back' ? -1 : 1, args, call) }),
  });
}

export const snapshotTool = pageTool({
  name: 'browser_snapshot',
  description:
    'The page as @ref [role] "name" lines, the view first. find gives the rows with some text; full, all in order.',
  params: { selector: text(), find: text(), full: flag() },
  writes: false,
  budget: LIMITS.answerChars,
  async run(args, tab, call) {
    const chars = args.full && args.max_chars === LIMITS.answerChars ? FULL_CHARS : args.max_chars;
    const { text, note } = await (await actions()).snapshot(tab, { ...args, chars }, call);
    if (note) call.notices.push(note);
    return { text, paged: true };
  },
});

export const clickTool = pageTool({
  name: 'browser_click',
  description: 'Click, or hover over, an element by ref, CSS selector or its text.',
  params: {
    ...target,
    text: text(),
    button,
    clicks: z.int().min(1).max(3).optional(),
    modifiers: z.array(z.string()).optional(),
    hover: flag(),
    trusted: flag(),
    snapshot,
  },
  writes: {
    destructive: true,
    action: async (args, tab, call) =>
      `${args.hover ? 'hover over' : 'click'} ${await (await actions()).elementInWords(tab, args, call)}`,
  },
  async run(args, tab, call) {
    const { act, click, modifiersFor } = await actions();
    const options = { ...args, modifiers: modifiersFor(args.modifiers ?? []) };
    return { text: await act(tab, call, args, async (action) => (await click(action, args, options)).done) };
  },
});

export const typeTool = pageTool({
  name: 'browser_type',
  description:
    "Replace a field's value; also picks a select's option, or sets a checkbox to true or false. submit presses Enter.",
  params: { ...target, text: literalText(), submit: flag(), snapshot },
  writes: {
    destructive: true,
    action: async ({ ref, selector, text, submit }, tab, call) =>
      `${await (await actions()).typingInWords(tab, { ref, selector }, text, call)}${submit ? ' and press Enter' : ''}`,
  },
  async run({ ref, selector, text, submit, snapshot }, tab, call) {
    const { act, type } = await actions();
    return {
      text: await act(
        tab,
        call,
        { snapshot },
        async (action) => (await type(action, { ref, selector }, text, submit)).done,
      ),
    };
  },
});

export const pressTool = pageTool({
  name: 'browser_press',
  description: 'Press a key or chord: Enter, Control+a.',
  params: { key: z.string(), snapshot },
  writes: { destructive: true, action: ({ key }) => `press ${quote(clip(key, 40))}` },
  async run(args, tab, call) {
    const { act, press } = await actions();
    return { text: await act(tab, call, args, (action) => press(action, args.key)) };
  },
});

const scrollTool = pageTool({
  name: 'browser_scroll',
  description: "Scroll the page, or an element's scroller, by amount px (500).",
  params: { direction, amount: z.number().min(0).optional(), ...target },
  writes: { destructive: false, action: ({ direction }) => `scroll ${direction}` },
  async run(args, tab, call) {
    const { act, scroll } = await actions();
    return { text: await act(tab, call, {}, (action) => scroll(action, args.direction, args.amount ?? 500, args)) };
  },
});

const step = z.object({
  op: z.enum(['click', 'fill', 'press', 'scroll', 'wait', 'navigate', 'extract', 'snapshot']),
  ...target,
  label: text(),
  text: literalText().optional(),
  key: text(),
  url: text(),
  direction: direction.optional(),
  amount: z.number().optional(),
  ms: z.number().optional(),
  timeout_ms: z.number().optional(),
  state,
  submit: flag(),
  find: text(),
  max_chars: z.int().min(100).max(FULL_CHARS).optional(),
});

const execTool = pageTool({
  name: 'browser_exec',
  description:
    'Run steps until one fails; fill also finds a field by label, click by text. Or a script that awaits ' +
    'h.click(t), h.fill(t,text), h.press(key), h.scroll(dir,px), h.wait(ms|selector), h.extract(), h.snapshot().',
  params: { steps: z.array(step).min(1).max(MOST_STEPS).optional(), script: text(), snapshot },
  opensTab: true,
  budget: 2 * LIMITS.answerChars,
  refs: ({ steps = [], script = '' }) => [
    ...steps.flatMap(({ ref, selector }) => [ref, selector]),
    ...[...script.matchAll(/\bh\.(?:click|fill)\(\s*["'`](@\d+)["'`]/g)].map(([, ref]) => ref),
  ],
  writes: {
    destructive: true,
    url: ({ steps }) => steps?.findLast(({ op }) => op === 'navigate')?.url,
    action: async ({ steps, script = '' }, tab, call) =>
      steps ? (await actions()).stepsInWords(tab, steps, call) : `run the steps ${quote(clip(script, 1000))}`,
  },
  run: async (args, tab, call) => ({ json: await (await actions()).exec(tab, args, call) }),
});

const extractTool = pageTool({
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

const screenshotTool = pageTool({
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

export const evaluateTool = pageTool({
  name: 'browser_evaluate',
  description: 'Run JavaScript in the page and get its result as JSON.',
  params: { script: z.string() },
  budget: LIMITS.answerChars,
  writes: { destructive: true, action: ({ script }) => `run the script ${quote(clip(script, 1000))}` },
  run: async ({ script }, tab, call) => ({ json: await (await actions()).evaluate(tab, script, call) }),
});

const waitTool = pageTool({
  name: 'browser_wait_for',
  waits: true,
  description: 'Wait up to timeout_ms (5000) for a selector or text to be visible, or in another state.',
  params: { selector: text(), text: text(), state, timeout_ms: z.number().min(0).optional() },
  writes: false,
  async run(args, tab, call) {
    const ms = Math.min(args.timeout_ms ?? 5000, LONGEST_WAIT_MS);
    return { text: await (await actions()).waitFor(tab, args, args.state ?? 'visible', ms, call) };
  },
});

const uploaded = (args: { file_path: string; more_paths?: string[] }) => [args.file_path, ...(args.more_paths ?? [])];

const uploadTool = pageTool({
  name: 'browser_upload',
  description: 'Give files to a file input, or to a button that opens one.',
  params: { ...target, file_path: z.string(), more_paths: z.array(z.string()).optional() },
  writes: {
    destructive: true,
    action: async (args, tab, call) =>
      `upload ${uploaded(args).map(quote).join(', ')} through ${await (await actions()).elementInWords(tab, args, call)}`,
  },
  async run(args, tab, call) {
    const { act, upload } = await actions();
    return { text: await act(tab, call, {}, (action) => upload(action, args, uploaded(args))) };
  },
});

const dropTool = pageTool({
  name: 'browser_drag_files',
  description: 'Drop files on an element.',
  params: { ...target, file_paths: z.array(z.string()).min(1) },
  writes: {
    destructive: true,
    action: async (args, tab, call) =>
      `drop ${args.file_paths.map(quote).join(', ')} on ${await (await actions()).elementInWords(tab, args, call)}`,
  },
  async run(args, tab, call) {
    const { act, dropFiles } = await actions();
    return { text: await act(tab, call, {}, (action) => dropFiles(action, args, args.file_paths)) };
  },
});

export const pageTools: Tool[] = [
  navigateTool,
  snapshotTool,
  clickTool,
  typeTool,
  pressTool,
  scrollTool,
  execTool,
  extractTool,
  screenshotTool,
  evaluateTool,
  historyTool('back'),
  historyTool('forward'),
  waitTool,
  uploadTool,
  dropTool,
];
