// Without a permission macOS drops input and shows only the wallpaper, and reports success for both.
import { DeskhandError } from '../../../core/error.ts';
import { APPLICATION_SERVICES, cg, services } from './api.ts';
import { cfBoolean, cfDictionary, constant, entryOf, own, primitiveOf } from './foundation.ts';
import { responsibleProgram } from './processes.ts';

export const ACCESSIBILITY = 'Accessibility';
export const SCREEN_RECORDING = 'Screen Recording (or Screen & System Audio Recording)';

/** macOS shows its prompt each time that it is asked to. */
let prompted = false;

export function hasAccessibility(): boolean {
  return services.AXIsProcessTrusted();
}

export function hasScreenRecording(): boolean {
  return cg.CGPreflightScreenCaptureAccess();
}

export function requireAccessibility(): void {
  requireSession();
  if (hasAccessibility()) return;
  if (!prompted) {
    // This also puts the responsible program into the list in System Settings.
    const prompt = constant(APPLICATION_SERVICES, 'kAXTrustedCheckOptionPrompt');
    services.AXIsProcessTrustedWithOptions(cfDictionary(prompt, cfBoolean(true)));
    prompted = true;
  }
  throw missing(ACCESSIBILITY, 'control programs');
}

export function requireScreenRecording(): void {
  requireSession();
  if (hasScreenRecording() || cg.CGRequestScreenCaptureAccess()) return;
  throw missing(SCREEN_RECORDING, 'see the screen');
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
    `The person must open System Settings > Privacy & Security > ${permission}, turn on ${responsibleProgram()} (add it with + if it is not listed), and restart the MCP client. If it is on already, an upgrade has replaced the program: remove it from the list and add it again.`,
  );
}
