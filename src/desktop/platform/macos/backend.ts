import { connectThrough } from '../native/backend.ts';
import type { Platform } from '../platform.ts';

export function connect(): Platform {
  return connectThrough('macos');
}
