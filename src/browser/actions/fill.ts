// Gives a field exactly one value, in whichever way that kind of field takes it.
import { codeOf } from '../../core/error.ts';
import { parseRef } from '../../elements/refs.ts';
import type { FillPlan } from '../../injected/actions/protocol.ts';
import type { Effect } from '../../steps/result.ts';
import { fieldTarget, type Step } from '../../steps/step.ts';
import type { ElementHandle } from '../documents/documents.ts';
import { type Located, locateForInput, retryUntilActionable } from '../targets.ts';
import { chooseOption, moveSlider, toggle } from './choose.ts';
import type { PageAction } from './page-action.ts';
import { press } from './press.ts';
import { typeInto } from './type.ts';

export async function fill(action: PageAction, step: Step): Promise<Effect> {
  const { tab, call } = action;
  const given = (step.text ?? '').replace(/\r\n?/g, '\n');
  const [element, { text, plan }] = await retryUntilActionable(tab, call, async () => {
    // A ref already says where the field is, so it can be prepared while its name is being fetched.
    const ref = parseRef(step.ref ?? step.selector ?? '');
    const known = ref === undefined ? undefined : tab.documents.element(ref);
    const locating = locateForInput(tab, fieldTarget(step), call);
    return Promise.all([locating, prepare(action, known ?? (await locating), given)]);
  });
  const uninterrupted = await carryOut(action, element, plan, text, tab.app.secrets.hasPlaceholder(given));
  // A choice often decides what the next field offers, so it is waited for at once. Typing is waited for at the end.
  if (uninterrupted && plan?.next !== 'type')
    await action.settler.settle().catch((error) => action.rethrowUnlessInterrupted(error));
  if (uninterrupted && step.submit && !tab.dialog && !element.document.gone)
    await press(action, { op: 'press', key: 'Enter' });
  if (plan?.next !== 'type') return { kind: 'set', target: element.actedOn };
  return { kind: 'typed', target: { ...element.actedOn, password: plan.passwordName !== undefined } };
}

/** There is no plan if the page answered the new value with a dialog. */
async function prepare(action: PageAction, element: ElementHandle, given: string) {
  const text = await withSecrets(action, element, given);
  await action.beforeInput(element);
  const plan = await element.document.call('prepareField', element.id, text).catch((error: unknown) => {
    if (codeOf(error) === 'unavailable') action.call.recordInput('unknown');
    action.rethrowUnlessInterrupted(error);
    return undefined;
  });
  return { text, plan };
}

/** A secret goes only to a host that is named for it, and the host is that of the field's own frame. */
async function withSecrets({ tab }: PageAction, { document }: ElementHandle, text: string): Promise<string> {
  const { secrets } = tab.app;
  if (!secrets.hasPlaceholder(text)) return text;
  const { origin } = await document.call('documentInfo');
  return secrets.fill(text, { host: URL.parse(origin)?.hostname ?? '' });
}

/** False if a dialog opened or the tab closed on the way. */
async function carryOut(action: PageAction, field: Located, plan: FillPlan | undefined, text: string, secret: boolean) {
  if (plan?.next === 'type') return typeInto(action, field, plan, secret);
  if (plan?.next === 'toggle') return toggle(action, field, text);
  if (plan?.next === 'choose') return chooseOption(action, field, text, plan.open);
  if (plan?.next === 'slide') return moveSlider(action, field, plan.to);
  action.call.recordInput('yes');
  return plan !== undefined;
}
