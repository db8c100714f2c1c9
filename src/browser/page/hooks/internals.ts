// Runs in the page's own world before its scripts. A custom element can keep its role and states in its
// ElementInternals, which only its own code is handed.
import { ASK_INTERNALS, channel, INTERNALS } from './channel.ts';

const ARIA = 'Label Checked Selected Pressed Expanded Disabled Required Invalid ValueNow ValueText ValueMin ValueMax';
const PROPERTIES = ['role', ...ARIA.split(' ').map((name) => `aria${name}`)] as (keyof ElementInternals)[];

// The page may replace any of these later.
const { apply } = Reflect;
const { stringify } = JSON;
const { CustomEvent: Message } = globalThis;
const send = channel.dispatchEvent.bind(channel);

const attached = new WeakMap<HTMLElement, ElementInternals>();

HTMLElement.prototype.attachInternals = new Proxy(HTMLElement.prototype.attachInternals, {
  apply(native, self: HTMLElement, args) {
    const internals: ElementInternals = apply(native, self, args);
    attached.set(self, internals);
    return internals;
  },
});

channel.addEventListener(ASK_INTERNALS, (event) => {
  const internals = attached.get((event as SubmitEvent).submitter as HTMLElement);
  if (!internals) return;
  const attributes: Record<string, unknown> = {};
  for (const name of PROPERTIES) attributes[name.replace('aria', 'aria-').toLowerCase()] = internals[name] ?? undefined;
  send(new Message(INTERNALS, { detail: stringify(attributes) }));
});
