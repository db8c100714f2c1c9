import type { Effect } from '../../steps/result.ts';
import type { Step } from '../../steps/step.ts';
import { navigate, traverse } from '../tabs/navigation.ts';
import type { PageAction } from './page-action.ts';

export const urlOf = ({ url, text }: Step) => url ?? text ?? '';

/** Opens an address, or goes one entry back or forward in the tab's history. */
export async function go(action: PageAction, step: Step): Promise<Effect> {
  const { tab, call } = action;
  action.settler.expectLoad();
  const { url, download, status } = await (step.op === 'navigate'
    ? navigate(tab, urlOf(step), call, step.discard)
    : traverse(tab, step.op === 'back' ? -1 : 1, call, step.discard));
  if (download || status === 204) return { kind: 'navigated', url, stayed: download ? 'download' : 'no-content' };
  action.navigated();
  return { kind: 'navigated', url, status, blocked: tab.dialog !== undefined };
}
