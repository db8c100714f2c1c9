/** The visible text, with its line breaks. */
export function renderedText(element: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: the layout is what is wanted
  return element instanceof HTMLElement ? element.innerText : element.textContent;
}
