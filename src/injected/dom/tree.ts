// Traverses the flat tree: through open and closed shadow roots, and their slots.

/** Skips the most common elements that cannot host a shadow root, which is most of a long table. */
const POSSIBLE_HOSTS = ':not(td,tr,a,li,button,img,input,label,option,path,svg,th,code,em,b,i,br)';

// DOM clobbering: `<input name="firstChild">` shadows that property of its form, so these come from the prototypes.
const getter = <Name extends keyof Node>(name: Name) =>
  Object.getOwnPropertyDescriptor(Node.prototype, name)?.get as (this: Node) => Node[Name];
const [firstChild, nextSibling, parentNode] = [getter('firstChild'), getter('nextSibling'), getter('parentNode')];
const { matches, querySelectorAll } = Element.prototype;

/** Whether this is a form whose fields shadow its Element properties. A field named `id` is common, and harmless. */
export function isClobberedForm(element: Element): boolean {
  if (!(element instanceof HTMLFormElement)) return false;
  const clobbers = (name: string | null) => name && name !== 'id' && name in Element.prototype;
  return [...querySelectorAll.call(element, '[name],[id]')].some(
    (field) => clobbers(field.getAttribute('name')) || clobbers(field.id),
  );
}

const closedRoots = new WeakMap<Element, ShadowRoot>();

export function adoptClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

export function shadowRootOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

const rowIndexOf = (node: Node) => Number((node as Element).ariaRowIndex) || Number.MAX_SAFE_INTEGER;

export function childrenOf(element: Element): Node[] {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children: Node[] = [];
  const first = firstChild.call(shadowRootOf(element) ?? element);
  for (let child = first; child; child = nextSibling.call(child)) children.push(child);
  // A virtual grid appends rows in any order, and gives the real order in `aria-rowindex`.
  if (element.firstElementChild?.hasAttribute('aria-rowindex')) children.sort((a, b) => rowIndexOf(a) - rowIndexOf(b));
  return children;
}

/** The text nodes in an element, except those inside elements that match `skip`. */
export function* textNodesIn(element: Element, skip: string): Generator<Text> {
  for (const child of matches.call(element, skip) ? [] : childrenOf(element)) {
    if (child instanceof Element) yield* textNodesIn(child, skip);
    else if (child instanceof Text) yield child;
  }
}

export function parentOf(node: Node): Element | undefined {
  const parent = parentNode.call(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return undefined;
  const closed = closedRoots.get(parent);
  const slot = closed
    ? [...closed.querySelectorAll('slot')].find((each) => each.assignedNodes().includes(node))
    : (node as Element | Text).assignedSlot;
  return slot ?? parent;
}

/** `node` if it is an element, then its ancestors, innermost first. */
export function* selfAndAncestors(node: Node): Generator<Element> {
  for (let at = node instanceof Element ? node : parentOf(node); at; at = parentOf(at)) yield at;
}

export function closest(node: Node, selector: string): Element | undefined {
  return selfAndAncestors(node).find((element) => matches.call(element, selector));
}

export function isWithin(node: Node, container: Node): boolean {
  return node === container || selfAndAncestors(node).some((element) => element === container);
}

/** Adds `node` and its ancestors to `set`, stopping at the first that is already there. */
export function addAncestors(set: Set<Element>, node: Node): void {
  for (let at = node instanceof Element ? node : parentOf(node); at && !set.has(at); at = parentOf(at)) set.add(at);
}

/** `scope` and every shadow root in it. */
export function rootsIn(scope: Document | Element): ParentNode[] {
  const own = scope instanceof Element && shadowRootOf(scope);
  const roots: ParentNode[] = own ? [scope, own] : [scope];
  for (const root of roots) {
    const hosts = root.querySelectorAll(POSSIBLE_HOSTS);
    for (let at = 0, { length } = hosts; at < length; at++) {
      const shadow = shadowRootOf(hosts[at] as Element);
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}

export function queryAll(selector: string, roots: Iterable<ParentNode>): Element[] {
  return [...roots].flatMap((root) => [...root.querySelectorAll(selector)]);
}

export function focusedElement(): Element | undefined {
  let focused = document.activeElement;
  while (focused) {
    const inner = shadowRootOf(focused)?.activeElement;
    if (!inner) break;
    focused = inner;
  }
  return focused === document.body ? undefined : (focused ?? undefined);
}

export function elementAt(x: number, y: number): Element | undefined {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const inner = shadowRootOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit || inner.getRootNode() !== shadowRootOf(hit)) break;
    hit = inner;
  }
  return hit ?? undefined;
}
