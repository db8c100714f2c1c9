import type { Display } from '../platform.ts';
import type { Link } from './link.ts';

const NORMAL_DPI = 96;

/** RandR answers Xinerama's question too, with the primary monitor first. X11 has one scale for all of them. */
export async function readDisplays(link: Link): Promise<Display[]> {
  const xinerama = await link.extension('xinerama');
  const [monitors = [], { width, height }, resources] = await Promise.all([
    xinerama && link.ask(xinerama.QueryScreens),
    link.ask(link.x.GetGeometry, link.root),
    link.property(link.root, 'RESOURCE_MANAGER'),
  ]);
  const dpi = Number(/^Xft\.dpi:\s*([\d.]+)/m.exec(resources.data.toString('latin1'))?.[1]) || NORMAL_DPI;
  const rects = monitors.length > 0 ? monitors : [{ x: 0, y: 0, width, height }];
  return rects.map((rect, index) => ({ ...rect, primary: index === 0, scale: dpi / NORMAL_DPI }));
}
