/** A reading with a lower confidence is marked as uncertain. */
export const UNCERTAIN_BELOW = 0.9;

/** Fitted by scripts/bench/ocr/calibrate.ts. */
export const CALIBRATION = { code: { slope: 1.08, offset: 0.39 }, other: { slope: 1.37, offset: 0.43 } };

/** Where letters and digits mix, no word helps and O looks like 0, so the same probability is less often right. */
export const kindOf = (text: string) => (/\d/.test(text) && /\p{L}/u.test(text) ? 'code' : 'other');

/** How often a label is right when the models give it this probability: a logistic regression on its log-odds. */
export function calibrated(text: string, probability: number): number {
  const { slope, offset } = CALIBRATION[kindOf(text)];
  const odds = probability / Math.max(1 - probability, 1e-4);
  return 1 / (1 + Math.exp(-offset) * odds ** -slope);
}
