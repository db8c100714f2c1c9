import { connectThrough } from '../native/backend.ts';
import type { DesktopBackend } from '../platform.ts';

export function connect(): DesktopBackend {
  return connectThrough('macos');
}
