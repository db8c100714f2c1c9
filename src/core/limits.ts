/** Limits that more than one part must agree on. docs/limits.md lists them all. */
export const LIMITS = {
  messageBytes: 16 * 1024 * 1024,
  callMs: 50_000,
  callsInFlight: 1_000,
  textChars: 1_000_000,
  listItems: 1_000,
  jsonDepth: 500,
  answerChars: 10_000,
  maxAnswerChars: 1_000_000,
  pictureBytes: 700_000,
  picturePixels: 100_000_000,
} as const;
