// `element.labels` searches the whole document each time, so labels are indexed once per walk or query.
let indexes = new WeakMap<Node, Map<string, HTMLLabelElement[]>>();

export function labelsOf(control: Element): HTMLLabelElement[] {
  const wrapping = control.closest<HTMLLabelElement>('label:not([for])');
  const id = control.getAttribute('id');
  const byFor = (id && indexFor(control.getRootNode() as Document | ShadowRoot).get(id)) || [];
  return (wrapping ? [...byFor, wrapping] : byFor).filter((label) => label.control === control);
}

function indexFor(root: Document | ShadowRoot): Map<string, HTMLLabelElement[]> {
  const index = indexes.get(root) ?? Map.groupBy(root.querySelectorAll('label'), (label) => label.htmlFor);
  indexes.set(root, index);
  return index;
}

export function clearLabelCache(): void {
  indexes = new WeakMap();
}
