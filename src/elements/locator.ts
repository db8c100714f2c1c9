/** Names an element in a way that outlives its document or window, unlike a ref. */
export interface Locator {
  role: string;
  name: string;
  /** What the row, card, group or dialog around it holds, innermost first. */
  within: string[];
  /** The first texts of its row or card, any of which may be what identifies that. */
  itemTexts?: string[];
}
