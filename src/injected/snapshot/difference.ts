import { diffLines } from '../../elements/difference.ts';
import { existingId, isRecycled } from '../dom/ids.ts';
import { CONTROLS } from '../dom/roles.ts';
import type { Entry } from './entry.ts';
import { followRedrawn } from './redrawn.ts';

/** The difference between two walks of one document. A control that was only drawn again keeps its id. */
export function difference(before: Entry[], after: Entry[]): Entry[] {
  followRedrawn(before, after);
  return diffLines(before, after, {
    identityOf: ({ node }) => node,
    hasStaleRef: (old, { node, role = '' }) =>
      old.node === node ? isRecycled(node) : CONTROLS.has(role) && Boolean(existingId(old.node)),
    isUnordered: (old) => Boolean(old.late),
  });
}
