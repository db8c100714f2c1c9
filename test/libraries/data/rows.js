/** `count` records, with `columns` more fields for a grid that is wider than its view. */
export function records(count, columns = 0) {
  return Array.from({ length: count }, (_, i) => ({
    order: `Order ${i + 1}`,
    total: `${-3 * i}`,
    ...Object.fromEntries(Array.from({ length: columns }, (_, c) => [`c${c}`, `${i}/${c}`])),
  }));
}
