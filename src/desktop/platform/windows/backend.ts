import type { Rect } from '../../../core/geometry.ts';
import { connectThrough } from '../native/backend.ts';
import type { Platform } from '../platform.ts';
import { capture } from './capture.ts';
import { workInPhysicalPixels } from './displays.ts';

export function connect(): Platform {
  workInPhysicalPixels();
  // Copying the screen waits on no program, and sending its pixels from the child would take longer than the copy.
  return Object.assign(connectThrough('windows'), { capture: async (region: Rect) => capture(region) });
}
