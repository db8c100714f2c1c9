// Runs in the page's own world, where any built-in may have been replaced, and so leans on syntax alone.

/** The function that this script is the body of declares it, and calls what is put there. */
declare const exported: { toPlain(result: unknown): Promise<unknown> };

const MOST_TEXT = 200;
const MOST_DEPTH = 50;
const MOST_VALUES = 1_000_000;
let values = 0;

function plain(value: unknown, around: unknown[]): unknown {
  if (++values > MOST_VALUES) throw new RangeError(`The result has more than ${MOST_VALUES} values`);
  if (typeof value === 'number') return value - value === 0 ? value : `${value}`;
  if (typeof value === 'bigint' || typeof value === 'function' || typeof value === 'symbol') return value.toString();
  if (typeof value !== 'object' || value === null) return value;
  for (const outer of around) if (outer === value) return '[circular]';
  if (around.length >= MOST_DEPTH) return '[nested too deeply]';
  if (value === window) return '[window]';
  if (value instanceof Element) return outline(value);
  if (value instanceof Node) return value.nodeValue ?? value.nodeName;
  if (value instanceof Error || value instanceof RegExp) return `${value}`;
  const inner = [...around, value];
  if (Symbol.iterator in value) {
    const items: unknown[] = [];
    for (const item of value as Iterable<unknown>) items[items.length] = plain(item, inner) ?? null;
    return items;
  }
  if ('toJSON' in value && typeof value.toJSON === 'function') return plain(value.toJSON(), inner);
  const fields: Record<string, unknown> = {};
  for (const name in value) {
    const field: unknown = value[name as keyof typeof value];
    if (field !== undefined && typeof field !== 'function') fields[name] = plain(field, inner);
  }
  return fields;
}

exported.toPlain = async (result) => plain(await (typeof result === 'function' ? result() : result), []);

export {};

/** An element's tag, and the start of its text. A field's value may be a password. */
function outline(element: Element): string {
  const tag = (element.cloneNode() as Element).outerHTML.replace(/ value="[^"]*"/, '');
  const text = element.textContent.trim();
  return tag.replace(/<\/[^<]*$/, (end) => `${text.slice(0, MOST_TEXT)}${text.length > MOST_TEXT ? '…' : ''}${end}`);
}
