import type { Rect } from '../../../core/geometry.ts';
import { connectNative } from '../native/platform.ts';
import type { Platform } from '../platform.ts';
import { capture } from './capture.ts';
import { workInPhysicalPixels } from './displays.ts';

export function connect(): Platform {
  workInPhysicalPixels();
  const platform = connectNative('windows');
  // Copying the screen cannot block on a program, and sending the pixels from the child would take longer than the copy.
  Object.assign(platform.capture, { screen: async (region: Rect) => capture(region) });
  return platform;
}
