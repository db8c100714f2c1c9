import type { App } from '../../app/app.ts';
import type { Call } from '../../core/call.ts';
import { clip, quote } from '../../core/text.ts';
import { Desktop } from '../../desktop/desktop.ts';
import { defineTool, literalText } from '../definition.ts';

function setClipboard(app: App, call: Call, text: string | undefined): Promise<void> {
  call.recordTarget('the clipboard');
  return app.use(Desktop).run(call, ({ platform }) => platform.setClipboard(text));
}

export const clipboardTools = [
  defineTool({
    name: 'desktop_clipboard_write',
    description: 'Put text on the clipboard.',
    params: { text: literalText() },
    writes: {
      destructive: true,
      intent: ({ text }) => ({ action: `replace the clipboard with ${quote(clip(text, 200))}` }),
    },
    async run({ text }, app, call) {
      await setClipboard(app, call, text);
      return { text: `The clipboard holds ${[...text].length} characters.` };
    },
  }),
  defineTool({
    name: 'desktop_clipboard_clean',
    description: 'Empty the clipboard.',
    params: {},
    writes: { destructive: true, intent: () => ({ action: 'empty the clipboard' }) },
    async run(_, app, call) {
      await setClipboard(app, call, undefined);
      return { text: 'The clipboard is empty.' };
    },
  }),
];
