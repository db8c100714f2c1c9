// Finds the id of a request that cannot be parsed, so that its caller gets the error and does not wait.

/** How much of each end of the line is searched. */
export const EDGE_BYTES = 1024;

const SCALAR = String.raw`(?:-?\d+|"[^"\\]*")`;
const PAIR = String.raw`"\w+"\s*:\s*${SCALAR}`;
const ID = String.raw`"id"\s*:\s*(${SCALAR})`;
const FIRST_PAIRS = String.raw`^\s*\{\s*(?:${PAIR}\s*,\s*)*`;
/** Clients put the id before `params` or after it. An `id` inside `params` is neither. */
const LEADING_ID = new RegExp(String.raw`${FIRST_PAIRS}${ID}\s*[,}]`);
const TRAILING_ID = new RegExp(String.raw`\}\s*(?:,\s*${PAIR}\s*)*,\s*${ID}\s*(?:,\s*${PAIR}\s*)*\}\s*$`);
/** A response has the id of a request of ours, which the client may also be using for one of its own. */
const RESPONSE = new RegExp(`${FIRST_PAIRS}"(?:result|error)"`);

/** `start` begins as the line does, and `end` ends as it does. */
export function idOfUnreadable(start: string, end: string): string | number | undefined {
  const head = start.slice(0, EDGE_BYTES);
  if (RESPONSE.test(head)) return undefined;
  const id = (LEADING_ID.exec(head) ?? TRAILING_ID.exec(end.slice(-EDGE_BYTES)))?.[1];
  return id?.startsWith('"') ? id.slice(1, -1) : id && Number(id);
}
