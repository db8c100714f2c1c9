// The `area` links of an image map have no layout boxes, so theirs are computed from the image.

export function areasOf(image: Element): HTMLAreaElement[] {
  const name = image.getAttribute('usemap')?.slice(1);
  const maps = name ? [...document.getElementsByTagName('map')] : [];
  return [...(maps.find((map) => map.name === name || map.id === name)?.querySelectorAll('area') ?? [])];
}

export function imageOf(area: HTMLAreaElement): Element | undefined {
  return [...document.querySelectorAll('img[usemap]')].find((image) => areasOf(image).includes(area));
}

/** The box around the area's shape. */
export function boxOfArea({ coords, shape }: HTMLAreaElement, image: Element): DOMRect {
  const box = image.getBoundingClientRect();
  const numbers = (coords.match(/[\d.]+/g) ?? []).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  if (numbers.length < 3) return box;
  if (/^circ/i.test(shape)) return new DOMRect(box.x + x - radius, box.y + y - radius, radius * 2, radius * 2);
  const [xs = [], ys = []] = [0, 1].map((axis) => numbers.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(box.x + left, box.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}
