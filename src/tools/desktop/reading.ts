import { z } from 'zod';
import type { App } from '../../app/app.ts';
import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Bitmap } from '../../core/pictures/bitmap.ts';
import { quote } from '../../core/text.ts';
import { nameOf } from '../../desktop/context.ts';
import { Desktop } from '../../desktop/desktop.ts';
import { windowToRead } from '../../desktop/reading/window.ts';
import { visionEndpoint } from '../../perception/vision/endpoint.ts';
import { pickParams } from '../../steps/step.ts';
import { defineTool, type Tool } from '../definition.ts';
import { region } from './params.ts';

const DEFAULT_PROMPT =
  'Describe what this picture of a screen shows: its windows, their controls, and the text that matters.';

const hwnd = z.int().optional();
const find = z.string().max(1000).optional();

const snapshotTool = defineTool({
  name: 'desktop_snapshot',
  description:
    "A window's controls and text as lines with refs (default: the front window). ocr reads its pixels instead.",
  params: { hwnd, find, ocr: z.boolean().optional() },
  writes: false,
  budget: LIMITS.answerChars,
  async run(args, app, call) {
    const { LastViews } = await import('../../desktop/actions/batch/last-views.ts');
    const { snapshot } = await import('../../desktop/reading/snapshot.ts');
    return app.use(Desktop).run(call, async (desktop) => {
      const window = await windowToRead(desktop, args.hwnd);
      const { text, notes } = await snapshot(desktop, window, args);
      // What has now been shown is no late change for the next action to report.
      if (args.find === undefined) app.use(LastViews).forget(window);
      call.notices.push(...notes);
      return { text };
    });
  },
});

const extractTool = defineTool({
  name: 'desktop_extract',
  description:
    "A window's document, terminal, table or sheet in full, beyond the view. range is like A1:F500. path saves it all.",
  params: { hwnd, ...pickParams('ref', 'range', 'formulas', 'format', 'path') },
  writes: {
    onlyWith: 'path',
    file: true,
    destructive: false,
    async intent(args, app, call) {
      const { windowToExtract } = await import('../../desktop/reading/extract/answer.ts');
      const window = await app.use(Desktop).inspect(call, (desktop) => windowToExtract(desktop, args));
      return { action: `save the content of ${nameOf(window)}` };
    },
  },
  budget: LIMITS.answerChars,
  async run(args, app, call) {
    const { answerExtract } = await import('../../desktop/reading/extract/answer.ts');
    return app.use(Desktop).run(call, (desktop) => answerExtract(desktop, args));
  },
});

const perceiveTool = defineTool({
  name: 'desktop_perceive',
  description:
    'Recognise text, buttons, inputs and icons, with positions, on the screen or in a region, window or picture file. ' +
    'An id works as a ref. desktop_snapshot is the cheaper reading.',
  params: { path: z.string().optional(), region: region.optional(), hwnd, find },
  writes: false,
  budget: 40_000,
  async run(args, app, call) {
    oneSource(args);
    const reading = import('../../desktop/reading/perceive.ts');
    if (args.path !== undefined) return { json: await (await reading).elementsOfFile(app, call, args.path, args.find) };
    return {
      json: await app.use(Desktop).run(call, async (desktop) => (await reading).elementsOnDesktop(desktop, args)),
    };
  },
});

const visionTool = defineTool({
  name: 'desktop_vision',
  description: "Have the person's vision model describe the screen, a window or a picture file.",
  params: { path: z.string().optional(), hwnd, prompt: z.string().optional() },
  writes: {
    destructive: false,
    async intent({ path, hwnd, prompt = DEFAULT_PROMPT }, app, call) {
      const { url } = visionEndpoint(app.settings);
      const window =
        hwnd === undefined ? undefined : await app.use(Desktop).inspect(call, (desktop) => desktop.window(hwnd));
      const what = path ? `the picture ${quote(path)}` : `a picture of ${window ? nameOf(window) : 'the whole screen'}`;
      return { action: `send ${what} to ${url.host}, asking ${quote(prompt)}` };
    },
  },
  async run(args, app, call) {
    oneSource(args);
    const endpoint = visionEndpoint(app.settings);
    call.recordTarget(endpoint.url.host);
    const bitmap = await pixelsOf(args, app, call);
    const { pictureForModel } = await import('../../core/pictures/fit.ts');
    const { describePicture } = await import('../../perception/vision/client.ts');
    const picture = await pictureForModel(bitmap);
    if (picture.width < bitmap.width) {
      call.notices.push(
        `The model saw ${bitmap.width} × ${bitmap.height} pixels shrunk to ${picture.width} × ${picture.height}.`,
      );
    }
    return {
      json: { description: await describePicture(endpoint, picture, args.prompt ?? DEFAULT_PROMPT, call) },
      verbatim: true,
    };
  },
});

async function pixelsOf({ path, hwnd }: { path?: string; hwnd?: number }, app: App, call: Call): Promise<Bitmap> {
  if (path !== undefined)
    return (await import('../../core/pictures/decode.ts')).readPicture(await app.files.readable(path));
  const shot = await app
    .use(Desktop)
    .run(call, async (desktop) =>
      hwnd === undefined ? desktop.capture() : desktop.captureWindow(await desktop.window(hwnd)),
    );
  return shot.bitmap;
}

function oneSource(args: { path?: unknown; region?: unknown; hwnd?: unknown }): void {
  const given = (['path', 'region', 'hwnd'] as const).filter((name) => args[name] !== undefined);
  if (given.length > 1)
    throw new DeskhandError('bad_argument', `Expected one thing to read, got ${given.join(' and ')}.`);
}

export const readingTools: Tool[] = [snapshotTool, perceiveTool, visionTool, extractTool];
