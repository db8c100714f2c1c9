import { DeskhandError } from '../../core/error.ts';
import type { Effect } from '../../steps/result.ts';
import type { Step } from '../../steps/step.ts';
import { answerDialog } from '../prompts/answer.ts';
import type { PageAction } from './page-action.ts';

export function checkAnswer({ action }: Step): void {
  if (action !== 'accept' && action !== 'dismiss')
    throw new DeskhandError('bad_argument', 'dialog needs action: accept or dismiss.');
}

/** Answers the open dialog. What the page then does counts as the effect of the action that opened it. */
export async function answer(action: PageAction, step: Step): Promise<Effect> {
  const { prompt_text: text, username, password } = step;
  const accepted = step.action === 'accept';
  action.resume();
  const { type } = await answerDialog(action.tab, { accept: accepted, text, username, password }, action.call);
  return { kind: 'dialog-answered', accepted, dialog: type };
}
