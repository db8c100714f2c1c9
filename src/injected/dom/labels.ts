// An element's own `labels` searches the whole document each time, so they are indexed once for each piece of work.
let indexes = new WeakMap<Node, Map<string, HTMLLabelElement[]>>();

export function labelsOf(control: Element): HTMLLabelElement[] {
  const around = control.closest<HTMLLabelElement>('label:not([for])');
  const id = control.getAttribute('id');
  const pointing = (id && indexFor(control.getRootNode() as Document | ShadowRoot).get(id)) || [];
  return (around ? [...pointing, around] : pointing).filter((label) => label.control === control);
}

function indexFor(root: Document | ShadowRoot): Map<string, HTMLLabelElement[]> {
  const index = indexes.get(root) ?? Map.groupBy(root.querySelectorAll('label'), (label) => label.htmlFor);
  indexes.set(root, index);
  return index;
}

export function clearLabelCache(): void {
  indexes = new WeakMap();
}
