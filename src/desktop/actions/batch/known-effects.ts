// Input to a field whose whole effect its tree tells. An editor paints for long after that: GTK scrolls to the caret
// for 200 ms. Nothing here ends a wait before the effect has been seen.
import type { Control } from '../../platform/accessibility.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import type { Batch } from './batch.ts';

/** What a program shows in answer to new text is laid out with its next frame. */
const FRAME_MS = 17;

/** After a click in the field that had the focus. */
export function expectCaretMove(batch: Batch, window: DesktopWindow, before: Control): void {
  if (before.caret === undefined) return;
  batch.expectOnly(
    fieldIs(
      batch,
      window,
      before,
      ({ caret, value }) => caret !== undefined && caret !== before.caret && value === before.value,
    ),
  );
}

/** After text was typed. Enter and Tab may start more, and so may any text in a one-line field, such as a search. */
export function expectText(batch: Batch, window: DesktopWindow, before: Control, text: string): void {
  if (!before.multiline || before.caret === undefined || /[\n\t]/.test(text)) return;
  const holdsText = ({ value }: Control) => value !== before.value && value?.includes(text) === true;
  batch.expectOnly(afterFrame(fieldIs(batch, window, before, holdsText)));
}

/** After a field was filled and read back. */
export function expectNoMore(batch: Batch, { multiline }: Control): void {
  const isFilled = async () => true;
  if (multiline) batch.expectOnly(batch.options.snapshot === false ? isFilled : afterFrame(isFilled));
}

/** It is read once: a program that has gone idle without showing the effect works on timers, and is waited out. */
function fieldIs({ desktop }: Batch, window: DesktopWindow, { id }: Control, fits: (now: Control) => boolean) {
  let verdict: Promise<boolean> | undefined;
  return () => {
    verdict ??= desktop.platform.accessibility.control(window, id, desktop.call.deadline).then(
      (now) => now !== undefined && fits(now),
      () => false,
    );
    return verdict;
  };
}

function afterFrame(isMet: () => Promise<boolean>): () => Promise<boolean> {
  const due = performance.now() + FRAME_MS;
  return async () => (await isMet()) && performance.now() >= due;
}
