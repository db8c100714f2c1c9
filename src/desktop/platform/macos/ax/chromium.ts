// Chromium and Electron build the tree of their web content only when asked, and give no sign when it is there.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Pointer } from '../../native/ffi.ts';
import { cfBoolean, primitiveOf } from '../foundation.ts';
import { programPathOf } from '../processes.ts';
import { attribute, setAttribute } from './elements.ts';

const ENHANCED_INTERFACE = 'AXEnhancedUserInterface';

/** False for any other kind of program. */
export function requestWebContent(program: Pointer, processId: number): boolean {
  if (setAttribute(program, 'AXManualAccessibility', cfBoolean(true))) return true;
  if (!shipsChromium(processId)) return false;
  // Browsers know only VoiceOver's attribute. Setting it gives an error, and takes effect all the same.
  setAttribute(program, ENHANCED_INTERFACE, cfBoolean(true));
  return true;
}

/** While VoiceOver's attribute is set, AppKit animates each change of a window's frame, and the second one is lost. */
export function withoutEnhancedInterface(program: Pointer, work: () => void): void {
  const wasSet = primitiveOf(attribute(program, ENHANCED_INTERFACE)) === true;
  if (wasSet) setAttribute(program, ENHANCED_INTERFACE, cfBoolean(false));
  work();
  if (wasSet) setAttribute(program, ENHANCED_INTERFACE, cfBoolean(true));
}

/** Chromium's build names its library after the product: "Google Chrome Framework", "Electron Framework". */
function shipsChromium(processId: number): boolean {
  try {
    const frameworks = readdirSync(join(programPathOf(processId), 'Contents/Frameworks'));
    return frameworks.some((name) => name.endsWith(' Framework.framework'));
  } catch {
    return false;
  }
}
