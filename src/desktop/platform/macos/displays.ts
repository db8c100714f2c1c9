import { DeskhandError } from '../../../core/error.ts';
import type { Display } from '../platform.ts';
import { cg } from './api.ts';
import { own } from './foundation.ts';
import { requireSession } from './permissions.ts';

const MAX_DISPLAYS = 32;

/** In points, the one space that macOS has across displays of different densities. */
export function displays(): Display[] {
  const ids = new Uint32Array(MAX_DISPLAYS);
  const count: [number] = [0];
  if (cg.CGGetActiveDisplayList(ids.length, ids, count) !== 0 || count[0] === 0) {
    requireSession();
    throw new DeskhandError('unavailable', 'No display is awake.', 'The person must wake the screen.');
  }
  return [...ids.subarray(0, count[0])]
    .filter((id) => cg.CGDisplayMirrorsDisplay(id) === 0)
    .map((id) => {
      const mode = own(cg.CGDisplayCopyDisplayMode(id));
      const scale = mode ? cg.CGDisplayModeGetPixelWidth(mode) / cg.CGDisplayModeGetWidth(mode) : 1;
      return { ...cg.CGDisplayBounds(id), primary: id === cg.CGMainDisplayID(), scale };
    });
}
