// An element's own `labels` searches the whole document each time, so they are indexed once for each piece of work.
let indexes = new WeakMap<Node, Map<Element | null, HTMLLabelElement[]>>();

export function labelsOf(control: Element): HTMLLabelElement[] {
  const root = control.getRootNode() as Document | ShadowRoot;
  let index = indexes.get(root);
  if (!index) {
    index = Map.groupBy(root.querySelectorAll('label'), (label) => label.control);
    indexes.set(root, index);
  }
  return index.get(control) ?? [];
}

export function forgetLabels(): void {
  indexes = new WeakMap();
}
