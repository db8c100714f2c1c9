// Runs in the main world before the page's scripts. It records closed shadow roots and ElementInternals as they are
// created, since only the component itself can reach them afterwards.
import { ASK_CLOSED, ASK_INTERNALS, CLOSED, channel, INTERNALS } from './channel.ts';

const ARIA = 'Label Checked Selected Pressed Expanded Disabled Required Invalid ValueNow ValueText ValueMin ValueMax';
const PROPERTIES = ['role', ...ARIA.split(' ').map((name) => `aria${name}`)] as (keyof ElementInternals)[];
const MAX_UNREPORTED = 10_000;

// The page may replace any of these later.
const { apply } = Reflect;
const { stringify } = JSON;
const { CustomEvent: NativeCustomEvent, SubmitEvent: NativeSubmitEvent, WeakRef: NativeWeakRef } = globalThis;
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
  send(new NativeCustomEvent(INTERNALS, { detail: stringify(attributes) }));
});

/** Hosts of closed shadow roots. Each is reported once, after it is connected. */
const unreportedHosts = new Set<WeakRef<Element>>();

Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
  apply(native, self: Element, args) {
    const root: ShadowRoot = apply(native, self, args);
    if (root.mode === 'closed' && unreportedHosts.size < MAX_UNREPORTED) unreportedHosts.add(new NativeWeakRef(self));
    return root;
  },
});

channel.addEventListener(ASK_CLOSED, () => {
  unreportedHosts.forEach((ref) => {
    const host = ref.deref();
    if (host?.isConnected) send(new NativeSubmitEvent(CLOSED, { submitter: host as HTMLElement }));
    if (!host || host.isConnected) unreportedHosts.delete(ref);
  });
});
