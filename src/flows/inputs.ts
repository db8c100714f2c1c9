export interface Input {
  name: string;
  value: string;
}

/** A column or a given value belongs to the input with the same key: "Order No." is `order_no`. */
export function inputKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}
