import { connectNative } from '../native/platform.ts';
import type { Platform } from '../platform.ts';

export function connect(): Platform {
  return connectNative('macos');
}
