// After `npm run build`: prints the CALIBRATION of src/perception/text/confidence.ts that fits the tuning screens.
import { CALIBRATION, kindOf } from '../../../src/perception/text/confidence.ts';
import { DESKHAND, Server } from '../client.ts';
import { read } from './read.ts';
import type { Reading } from './score.ts';
import { screensFor } from './screens.ts';

const screens = screensFor('tuning');
const trials = [
  ...(await screens.languages(1, 18)),
  ...(await screens.codes(1, 12)),
  ...(await screens.chinese(1, 2)),
  ...(await screens.hard(1, 4)),
];
await using server = await Server.start(DESKHAND);
const readings: Reading[] = [];
for (const trial of trials) readings.push(...(await read(server, trial)).readings);

// Answers give hundredths, rounded down, of a confidence that is calibrated already.
for (const [kind, now] of Object.entries(CALIBRATION)) {
  const points = readings
    .filter(({ text }) => text !== '' && kindOf(text) === kind)
    .map(({ confidence, right }) => {
      const middle = Math.min(confidence + 0.005, 0.999);
      return { logOdds: Math.log(middle / (1 - middle)), right: Number(right) };
    });
  let [slope, offset] = [1, 0];
  for (let step = 0; step < 5000; step++) {
    let [bySlope, byOffset] = [0, 0];
    for (const { logOdds, right } of points) {
      const error = right - 1 / (1 + Math.exp(-slope * logOdds - offset));
      bySlope += error * logOdds;
      byOffset += error;
    }
    slope += bySlope / points.length;
    offset += byOffset / points.length;
  }
  const fitted = { slope: slope * now.slope, offset: slope * now.offset + offset };
  console.log(
    `${kind}: { slope: ${fitted.slope.toFixed(2)}, offset: ${fitted.offset.toFixed(2)} } from ${points.length} labels`,
  );
}
