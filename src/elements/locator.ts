/** Names an element in a way that outlives its document or window, unlike a ref. */
export interface Locator {
  role: string;
  name: string;
  /** What the row, card, group or dialog around it holds, innermost first. */
  within: string[];
}
