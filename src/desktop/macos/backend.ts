import type { DesktopBackend } from '../backend.ts';
import { connectThrough } from '../native/backend.ts';

export function connect(): DesktopBackend {
  return connectThrough('macos');
}
