import type { Rect } from '../../../core/geometry.ts';
import { SUPPORTED } from '../capability.ts';
import { connectNative } from '../native/platform.ts';
import type { Platform } from '../platform.ts';
import { capture } from './capture/capture.ts';
import { paintCount } from './capture/paint-count.ts';
import { workInPhysicalPixels } from './displays.ts';

export function connect(): Platform {
  workInPhysicalPixels();
  const platform = connectNative('windows');
  // Copying the screen cannot block on a program, and sending the pixels from the child would take longer than the copy.
  Object.assign(platform.capture, {
    capabilities: { ...platform.capture.capabilities, paintCount: SUPPORTED },
    screen: async (region: Rect) => capture(region),
    paintCount: async (hwnd: number) => paintCount(hwnd),
  });
  return platform;
}
