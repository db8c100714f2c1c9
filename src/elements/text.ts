// How text is normalised before it is shown or compared.

const ODD_SPACE = /[^\S ]| {2}|[\u00ad\u200b]/;
const ASCII = /^[\s -~]*$/;

/** White space as it is rendered: one space for any run of it, and no soft hyphens or zero-width spaces. */
export function normalizeWhiteSpace(text: string): string {
  if (!ODD_SPACE.test(text)) return text.trim();
  return text
    .replace(/[\u00ad\u200b]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/**
 * Removes the differences that a search ignores: case, character width, invisible marks, kinds of quote and dash,
 * and the `~~` around what is struck out.
 */
export function normalizeForMatch(text: string): string {
  if (ASCII.test(text)) return text.replaceAll('~~', '').replace(/\s+/g, ' ').trim().toLowerCase();
  return normalizeWhiteSpace(text.replace(/\p{Cf}|~~/gu, '').normalize('NFKC'))
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/[‘’‚]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[−‐–—]/g, '-');
}

/** Escapes page text that would read as a ref and its role. */
export function escapeRefs(text: string): string {
  return text.replace(/(?<!\\)@(?=\d+\s*\[)/g, '\\@').replace(/(?<=\\@\d+\s*)\[/g, '\\[');
}
