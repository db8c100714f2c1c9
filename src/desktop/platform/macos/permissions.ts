// Without a permission macOS drops input and shows only the wallpaper, and reports success for both.
import { DeskhandError } from '../../../core/error.ts';
import { cg, services } from './api.ts';
import { entryOf, own, primitiveOf } from './foundation.ts';

export function hasAccessibility(): boolean {
  return services.AXIsProcessTrusted();
}

export function hasScreenRecording(): boolean {
  return cg.CGPreflightScreenCaptureAccess();
}

export function requireAccessibility(): void {
  requireSession();
  if (hasAccessibility()) return;
  // Asking puts the client into the list in System Settings, and shows the system's prompt the first time.
  cg.CGRequestPostEventAccess();
  throw missing('Accessibility', 'control programs');
}

export function requireScreenRecording(): void {
  requireSession();
  if (hasScreenRecording() || cg.CGRequestScreenCaptureAccess()) return;
  throw missing('Screen Recording (or Screen & System Audio Recording)', 'see the screen');
}

export function requireSession(): void {
  const session = own(cg.CGSessionCopyCurrentDictionary());
  if (!session || primitiveOf(entryOf(session, 'kCGSSessionOnConsoleKey')) === false) {
    const cause = 'This user has no desktop on the screen: Deskhand runs over SSH, or another user is in front.';
    throw new DeskhandError('unavailable', cause, 'Start the MCP client from the desktop that it is to use.');
  }
  if (primitiveOf(entryOf(session, 'CGSSessionScreenIsLocked'))) {
    throw new DeskhandError('unavailable', 'The screen is locked.', 'The person must unlock it.');
  }
}

function missing(permission: string, purpose: string): DeskhandError {
  return new DeskhandError(
    'unavailable',
    `macOS does not let Deskhand ${purpose}: a permission is missing.`,
    `The person must open System Settings > Privacy & Security > ${permission}, turn on the MCP client or its terminal (or deskhand or node, if that is what is listed), and restart the client.`,
  );
}
