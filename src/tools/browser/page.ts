import { z } from 'zod';
import { LIMITS } from '../../core/limits.ts';
import { answerOrSave } from '../../steps/output.ts';
import { MAX_STEPS, pickParams, type StepLanguage, stepSchema } from '../../steps/step.ts';
import { literalText, type Tool } from '../definition.ts';
import { discardParam, pageTool } from './page-tool.ts';
import { extractTool, screenshotTool, snapshotTool } from './reading.ts';
import { actions, stepTool } from './step-tool.ts';

const text = () => z.string().optional();
const flag = () => z.boolean().optional();
const target = pickParams('ref', 'selector');
const snapshot = flag();

const MAX_WAIT_MS = 45_000;

export const navigateTool = stepTool({
  name: 'browser_navigate',
  description: 'Open a URL and get its snapshot, or with find only the matches.',
  params: { url: z.string(), find: text(), snapshot, discard: discardParam },
  opensTab: true,
  step: ({ url, discard }) => ({ op: 'navigate', url, discard }),
});

function historyTool(op: 'back' | 'forward'): Tool {
  return stepTool({
    name: `browser_${op}`,
    description: `Go ${op}.`,
    params: { snapshot, discard: discardParam },
    step: ({ discard }) => ({ op, discard }),
  });
}

export const clickTool = stepTool({
  name: 'browser_click',
  description: 'Click or hover by ref, CSS selector or text. within: text of its row or card.',
  params: {
    ...target,
    text: text(),
    ...pickParams('within', 'button', 'clicks', 'modifiers', 'hover', 'hold_ms', 'trusted'),
    snapshot,
  },
  step: (args) => ({ ...args, op: 'click' }),
});

export const typeTool = stepTool({
  name: 'browser_type',
  description:
    "Replace a field's value; also picks a select's option (values: several), or sets a checkbox to true or false. " +
    'With no target, types at the caret. submit presses Enter.',
  params: { ...target, text: literalText().optional(), ...pickParams('values'), submit: flag(), snapshot },
  step: (args) => ({ ...args, op: (args.ref ?? args.selector ?? args.values) === undefined ? 'type' : 'fill' }),
});

export const pressTool = stepTool({
  name: 'browser_press',
  description: 'Press a key or chord: Enter, Control+a.',
  params: { key: z.string(), ...pickParams('repeat'), snapshot },
  step: ({ key, repeat }) => ({ op: 'press', key, repeat }),
});

const scrollTool = stepTool({
  name: 'browser_scroll',
  description: "Scroll the page, or an element's scroller, by amount px (500).",
  params: { direction: z.enum(['up', 'down', 'left', 'right']), amount: z.number().min(0).optional(), ...target },
  destructive: false,
  step: (args) => ({ ...args, op: 'scroll' }),
});

const PAGE_STEPS: StepLanguage = {
  ops: [
    'click',
    'fill',
    'type',
    'press',
    'scroll',
    'wait',
    'navigate',
    'extract',
    'snapshot',
    'drag',
    'upload',
    'dialog',
    'evaluate',
  ],
  params: [
    ...(['ref', 'selector', 'label', 'text', 'within', 'key', 'url', 'discard', 'direction', 'amount', 'ms'] as const),
    ...(['timeout_ms', 'state', 'submit', 'find', 'max_chars', 'as', 'button', 'clicks', 'modifiers'] as const),
    ...(['format', 'path', 'overwrite', 'pages', 'file', 'ocr'] as const),
    ...(['role', 'values', 'repeat', 'hold_ms', 'dx', 'dy', 'file_path', 'more_paths'] as const),
    ...(['action', 'prompt_text', 'username', 'password'] as const),
    ...(['hover', 'from', 'to', 'file_paths', 'script'] as const),
  ],
  selectors: true,
};

const execTool = pageTool({
  name: 'browser_exec',
  description:
    'Run steps until one fails; fill also finds a field by label, click by text; type is at the caret. Or a script ' +
    'that awaits h.OP: h.click(t), h.fill(t,text), h.press(key), h.scroll(dir,px), h.wait(ms|selector), h.extract().',
  params: {
    steps: z.array(stepSchema(PAGE_STEPS)).min(1).max(MAX_STEPS).optional(),
    script: text(),
    path: text(),
    snapshot,
  },
  opensTab: true,
  duringDialog: 'and after',
  budget: 2 * LIMITS.answerChars,
  refs: ({ steps = [], script = '' }) => [
    ...steps.flatMap(({ ref, selector, from, to }) => [ref, selector, from, to]),
    ...[...script.matchAll(/\bh\.\w+\(\s*["'`](@\d+)["'`]/g)].map(([, ref]) => ref),
  ],
  writes: {
    destructive: true,
    file: true,
    url: ({ steps }) => steps?.findLast(({ op }) => op === 'navigate')?.url,
    action: async ({ steps, script = '' }, tab, call) =>
      steps ? (await actions()).describeSteps(tab, steps, call) : (await actions()).describeScript(script),
  },
  run: async (args, tab, call) => (await actions()).runBatch(tab, args, PAGE_STEPS, call),
});

export const evaluateTool = pageTool({
  name: 'browser_evaluate',
  description: 'Run JavaScript in the page and get its result as JSON, or save that to path.',
  params: { script: z.string(), path: text() },
  budget: LIMITS.answerChars,
  writes: {
    destructive: true,
    file: true,
    action: async ({ script }, tab, call) => (await actions()).describeSteps(tab, [{ op: 'evaluate', script }], call),
  },
  run: ({ script, ...output }, tab, call) =>
    answerOrSave(tab.app, output, async () => {
      return (await actions()).readStep(tab, { op: 'evaluate', script }, call);
    }),
});

const waitTool = pageTool({
  name: 'browser_wait_for',
  waits: true,
  description: 'Wait up to timeout_ms (5000) for a selector or text to be visible, or in another state.',
  params: { selector: text(), text: text(), ...pickParams('state'), timeout_ms: z.number().min(0).optional() },
  writes: false,
  async run({ selector, text = '', state, timeout_ms = 5000 }, tab, call) {
    const step = { op: 'wait', selector, text, state, timeout_ms: Math.min(timeout_ms, MAX_WAIT_MS) } as const;
    return (await actions()).runStep(tab, step, call, { observe: false });
  },
});

const uploadTool = stepTool({
  name: 'browser_upload',
  description: 'Give files to a file input, or to a button that opens one.',
  params: { ...target, file_path: z.string(), more_paths: z.array(z.string()).optional() },
  step: (args) => ({ ...args, op: 'upload' }),
});

const dropTool = stepTool({
  name: 'browser_drag_files',
  description: 'Drop files on an element.',
  params: { ...target, file_paths: z.array(z.string()).min(1) },
  step: (args) => ({ ...args, op: 'drop' }),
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
