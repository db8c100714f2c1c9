import fc from 'fast-check';

/** A seeded source of choices, so that a failed run can be repeated. */
export function seeded(seed) {
  let batch = 0;
  let numbers = [];
  const below = (limit) => {
    if (numbers.length === 0) numbers = fc.sample(fc.noBias(fc.nat()), { seed: seed + batch++, numRuns: 1000 });
    return numbers.pop() % limit;
  };
  return { below, pick: (items) => items[below(items.length)] };
}
