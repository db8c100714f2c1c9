import type { Display } from '../../platform.ts';
import type { XConnection } from '../connection.ts';

const NORMAL_DPI = 96;

/** RandR also serves Xinerama queries, with the primary monitor first. X11 has one scale for all monitors. */
export async function readDisplays(connection: XConnection): Promise<Display[]> {
  const xinerama = await connection.extension('xinerama');
  const [monitors = [], { width, height }, resources] = await Promise.all([
    xinerama && connection.request(xinerama.QueryScreens),
    connection.request(connection.x.GetGeometry, connection.root),
    connection.property(connection.root, 'RESOURCE_MANAGER'),
  ]);
  const dpi = Number(/^Xft\.dpi:\s*([\d.]+)/m.exec(resources.data.toString('latin1'))?.[1]) || NORMAL_DPI;
  const rects = monitors.length > 0 ? monitors : [{ x: 0, y: 0, width, height }];
  return rects.map((rect, index) => ({ ...rect, primary: index === 0, scale: dpi / NORMAL_DPI }));
}
