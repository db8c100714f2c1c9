import { quote } from '../../core/text.ts';
import { setClipboard } from '../../desktop/actions/clipboard.ts';
import { runAction } from '../../desktop/actions/run.ts';
import { defineTool, literalText } from '../definition.ts';

export const clipboardTools = [
  defineTool({
    name: 'desktop_clipboard_write',
    description: 'Put text on the clipboard.',
    params: { text: literalText() },
    writes: {
      destructive: true,
      intent: ({ text }) => ({ action: `replace the clipboard with ${quote(text)}` }),
    },
    run: ({ text }, app, call) => runAction(app, call, (desktop) => setClipboard(desktop, text)),
  }),
  defineTool({
    name: 'desktop_clipboard_clean',
    description: 'Empty the clipboard.',
    params: {},
    writes: { destructive: true, intent: () => ({ action: 'empty the clipboard' }) },
    run: (_, app, call) => runAction(app, call, (desktop) => setClipboard(desktop, undefined)),
  }),
];
