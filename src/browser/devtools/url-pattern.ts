/**
 * A pattern without `*` matches an address that contains it. With `*`, which stands for any characters, it must match
 * the whole address, or the address from its host or its path on, with or without the query.
 */
export function matchesPattern(pattern: string, address: string): boolean {
  if (!pattern.includes('*')) return address.includes(pattern);
  const fromHost = address.replace(/^\w+:\/\//, '');
  const fromPath = fromHost.replace(/^[^/]*/, '');
  const forms = [address, fromHost, fromPath].flatMap((form) => [form, form.replace(/\?.*/s, '')]);
  return forms.some((form) => matchesWhole(pattern, form));
}

/** No regular expression, since one with many wildcards can take minutes on a long address. */
function matchesWhole(pattern: string, text: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop() ?? '';
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of parts) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}
