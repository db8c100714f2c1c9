// Turns the result of `browser_evaluate` into JSON data. It runs in the main world, where the page may have replaced
// any built-in, so it avoids their methods where it can.

/** Declared by the function that wraps this script, which then calls `toPlain`. */
declare const exported: { toPlain(result: unknown): Promise<unknown> };

const MAX_TEXT = 200;
const MAX_DEPTH = 50;
const MAX_VALUES = 1_000_000;
let valueCount = 0;

function serialize(value: unknown, ancestors: unknown[]): unknown {
  if (++valueCount > MAX_VALUES) throw new RangeError(`The result has more than ${MAX_VALUES} values`);
  if (typeof value === 'number') return value - value === 0 ? value : `${value}`;
  if (typeof value === 'bigint' || typeof value === 'function' || typeof value === 'symbol') return value.toString();
  if (typeof value !== 'object' || value === null) return value;
  for (const outer of ancestors) if (outer === value) return '[circular]';
  if (ancestors.length >= MAX_DEPTH) return '[nested too deeply]';
  if (value === window) return '[window]';
  if (value instanceof Element) return previewOf(value);
  if (value instanceof Node) return value.nodeValue ?? value.nodeName;
  if (value instanceof Error || value instanceof RegExp) return `${value}`;
  const inner = [...ancestors, value];
  if (Symbol.iterator in value) {
    const items: unknown[] = [];
    for (const item of value as Iterable<unknown>) items[items.length] = serialize(item, inner) ?? null;
    return items;
  }
  if ('toJSON' in value && typeof value.toJSON === 'function') return serialize(value.toJSON(), inner);
  const fields: Record<string, unknown> = {};
  for (const name in value) {
    const field: unknown = value[name as keyof typeof value];
    if (field !== undefined && typeof field !== 'function') fields[name] = serialize(field, inner);
  }
  return fields;
}

exported.toPlain = async (result) => serialize(await (typeof result === 'function' ? result() : result), []);

export {};

/** An element's tag and the start of its text. The `value` attribute is removed, as it may be a password. */
function previewOf(element: Element): string {
  const tag = (element.cloneNode() as Element).outerHTML.replace(/ value="[^"]*"/, '');
  const text = element.textContent.trim();
  return tag.replace(/<\/[^<]*$/, (end) => `${text.slice(0, MAX_TEXT)}${text.length > MAX_TEXT ? '…' : ''}${end}`);
}
