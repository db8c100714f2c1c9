// Runs in the page's own world before its scripts. A component can keep a shadow root to itself, and its role and
// states in its ElementInternals. Only its own code is handed either.
import { ASK_CLOSED, ASK_INTERNALS, CLOSED, channel, INTERNALS } from './channel.ts';

const ARIA = 'Label Checked Selected Pressed Expanded Disabled Required Invalid ValueNow ValueText ValueMin ValueMax';
const PROPERTIES = ['role', ...ARIA.split(' ').map((name) => `aria${name}`)] as (keyof ElementInternals)[];
const MOST_UNTOLD = 10_000;

// The page may replace any of these later.
const { apply } = Reflect;
const { stringify } = JSON;
const { CustomEvent: Message, SubmitEvent: Pointing, WeakRef: Weak } = globalThis;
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

/** Elements with a closed root that have not been told of, which they are once they are in the page. */
const untold = new Set<WeakRef<Element>>();

Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
  apply(native, self: Element, args) {
    const root: ShadowRoot = apply(native, self, args);
    if (root.mode === 'closed' && untold.size < MOST_UNTOLD) untold.add(new Weak(self));
    return root;
  },
});

channel.addEventListener(ASK_CLOSED, () => {
  untold.forEach((held) => {
    const host = held.deref();
    if (host?.isConnected) send(new Pointing(CLOSED, { submitter: host as HTMLElement }));
    if (!host || host.isConnected) untold.delete(held);
  });
});
