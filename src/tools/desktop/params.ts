import { z } from 'zod';

/** Models often compute a place, and give it with a fraction. */
const pixels = z.number().overwrite(Math.round);

export const region = z.object({ x: pixels, y: pixels, width: pixels, height: pixels });
