// Without a permission macOS drops input and shows only the wallpaper, and reports success for both.
import { DeskhandError } from '../../call/error.ts';
import { cg, services } from './api.ts';
import { entryOf, own, plain } from './foundation.ts';

export function mayControl(): boolean {
  return services.AXIsProcessTrusted();
}

export function maySee(): boolean {
  return cg.CGPreflightScreenCaptureAccess();
}

export function requireAccessibility(): void {
  requireSession();
  if (!mayControl()) throw missing('Accessibility', 'control programs');
}

export function requireScreenRecording(): void {
  requireSession();
  // Asking puts the client into the list in System Settings, and shows the system's prompt the first time.
  if (!maySee() && !cg.CGRequestScreenCaptureAccess()) throw missing('Screen Recording', 'see the screen');
}

export function requireSession(): void {
  const session = own(cg.CGSessionCopyCurrentDictionary());
  if (!session || plain(entryOf(session, 'kCGSSessionOnConsoleKey')) === false) {
    const cause = 'This user has no desktop on the screen: Deskhand runs over SSH, or another user is in front.';
    throw new DeskhandError('unavailable', cause, 'Start the MCP client from the desktop that it is to use.');
  }
  if (plain(entryOf(session, 'CGSSessionScreenIsLocked'))) {
    throw new DeskhandError('unavailable', 'The screen is locked.', 'The person must unlock it.');
  }
}

function missing(permission: string, purpose: string): DeskhandError {
  return new DeskhandError(
    'unavailable',
    `macOS does not let Deskhand ${purpose}: the ${permission} permission is missing.`,
    `The person must open System Settings > Privacy & Security > ${permission}, turn on the app that starts Deskhand (the MCP client or the terminal), and restart that app.`,
  );
}
