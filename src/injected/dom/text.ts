/** Collapses white space as the browser does, and drops soft hyphens and zero-width spaces. */
export function normalizeWhiteSpace(text: string): string {
  return text
    .replace(/[\u00ad\u200b]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** The visible text, with its line breaks. */
export function renderedText(element: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: the layout is what is wanted
  return element instanceof HTMLElement ? element.innerText : element.textContent;
}

/** Normalizes page text and an agent's query alike, so that they can be compared. */
export function normalizeForMatch(text: string): string {
  return normalizeWhiteSpace(text).normalize('NFKC').toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}
