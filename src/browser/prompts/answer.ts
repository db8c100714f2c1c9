import type { Call } from '../../core/call.ts';
import { DeskhandError } from '../../core/error.ts';
import type { Tab } from '../tabs/tab.ts';
import type { Dialog, Reply } from './dialogs.ts';

/** Answers the tab's open dialog, and returns it. */
export async function answerDialog(tab: Tab, given: Reply, call: Call): Promise<Dialog> {
  const dialog = tab.dialogs.next;
  if (!dialog) throw new DeskhandError('not_found', 'No dialog is open in this tab.');
  const { secrets } = tab.app;
  const fill = (text?: string) => text && secrets.fill(text, { host: URL.parse(dialog.url)?.hostname ?? '' });
  const reply = dialog.type === 'authentication' && given.accept ? withLogin(given) : given;
  const filled = { ...reply, text: fill(reply.text), username: fill(reply.username), password: fill(reply.password) };
  if (filled.password) secrets.enterPassword(filled.password, { page: dialog.url });
  call.recordInput('unknown');
  await tab.dialogs.answer(dialog, filled);
  call.recordInput('yes');
  return dialog;
}

/** `prompt_text` as `user:password` does as well as the two parameters. */
function withLogin(reply: Reply): Reply {
  if (reply.username !== undefined) return reply;
  const [, username, password] = /^([^:]*):(.*)$/s.exec(reply.text ?? '') ?? [];
  if (username !== undefined) return { accept: true, username, password };
  throw new DeskhandError(
    'bad_argument',
    'This dialog asks for a sign-in.',
    'Give username and password, or dismiss it.',
  );
}
