// The tree as it is drawn: through shadow roots, open and closed, and their slots.

/** Leaves out the commonest of the elements that cannot have a shadow root, which is most of a long table. */
const POSSIBLE_HOSTS = ':not(td,tr,a,li,button,img,input,label,option,path,svg,th,code,em,b,i,br)';

// A form's fields hide whatever of the form's own has their names, so the tree is asked through the prototypes.
const getter = <Name extends keyof Node>(name: Name) =>
  Object.getOwnPropertyDescriptor(Node.prototype, name)?.get as (this: Node) => Node[Name];
const [firstChild, nextSibling, parentNode] = [getter('firstChild'), getter('nextSibling'), getter('parentNode')];
const { matches, querySelectorAll } = Element.prototype;

/** Whether this is a form that cannot be read as other elements are. An `id` field is common, and harmless. */
export function isClobberedForm(element: Element): boolean {
  if (!(element instanceof HTMLFormElement)) return false;
  const hides = (name: string | null) => name && name !== 'id' && name in Element.prototype;
  return [...querySelectorAll.call(element, '[name],[id]')].some(
    (field) => hides(field.getAttribute('name')) || hides(field.id),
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
  // A virtual grid adds rows wherever it is quickest, and says where they belong.
  if (element.firstElementChild?.hasAttribute('aria-rowindex')) children.sort((a, b) => rowIndexOf(a) - rowIndexOf(b));
  return children;
}

/** The text nodes in an element, but for those in what `skip` matches. */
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

/** `node` if it is an element, then each element around it. */
export function* selfAndAncestors(node: Node): Generator<Element> {
  for (let at = node instanceof Element ? node : parentOf(node); at; at = parentOf(at)) yield at;
}

export function closest(node: Node, selector: string): Element | undefined {
  return selfAndAncestors(node).find((element) => matches.call(element, selector));
}

export function isWithin(node: Node, container: Node): boolean {
  return node === container || selfAndAncestors(node).some((element) => element === container);
}

/** Adds the elements around `node` to a set in which every member already has its own. */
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
