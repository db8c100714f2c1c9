/** A reading with a lower confidence is marked as uncertain. */
export const UNCERTAIN_BELOW = 0.9;

/** Fitted by scripts/bench/ocr/calibrate.ts. */
export const CALIBRATION = { slope: 1, offset: 1 };

/** How often a label is right when the models give it this probability: a logistic regression on its log-odds. */
export function calibrated(probability: number): number {
  const odds = probability / Math.max(1 - probability, 1e-4);
  return 1 / (1 + Math.exp(-CALIBRATION.offset) * odds ** -CALIBRATION.slope);
}
