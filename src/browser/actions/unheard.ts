import type { Fill } from '../page/unheard.ts';
import type { Action } from './action.ts';
import type { Step } from './steps.ts';
import { type Located, noteTarget, readTarget } from './targets.ts';

/** Does in one trip as many of the first steps as fill fields that no script listens to, and gives those fields. */
export async function fillUnheard(action: Action, steps: Step[]): Promise<Located[]> {
  const { tab, call, documents } = action;
  const { main } = documents;
  const fills: Fill[] = [];
  for (const { op, ref, selector, label, text, submit } of steps) {
    if (op !== 'fill' || submit || !text || /[\r\n]/.test(text) || tab.app.secrets.namedIn(text)) break;
    const target = readTarget({ ref, selector, label });
    const element = typeof target === 'number' ? documents.find(target) : undefined;
    if (element?.document === main) fills.push({ query: { id: element.id }, text });
    else if (typeof target !== 'number' && tab.frames.all().length === 1) fills.push({ query: target, text });
    else break;
  }
  if (fills.length < 2) return [];
  await action.begin();
  const lines = await main.call('fillUnheard', fills);
  const filled = lines.flatMap((line) => (line.id ? { document: main, id: line.id, line } : []));
  const last = filled.at(-1);
  if (!last) return [];
  call.sent = 'yes';
  noteTarget(tab, last, call);
  await action.begin(last);
  return filled;
}
