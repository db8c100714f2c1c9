// Shorter forms of what has appeared. All that they hold is a target by its text; a snapshot has every ref.
import { renderRow } from '../../../elements/table.ts';
import type { WindowLine } from './line.ts';

/** Fewer pieces than this keep their own lines. */
const MIN_RUN = 3;
/** A margin of row or line numbers. */
const MIN_COUNT = 6;

export function condense(lines: WindowLine[]): WindowLine[] {
  return withRowsJoined(withCountsJoined(withTicksNamed(lines.filter((line) => !isSpeck(line)))));
}

/** Recognition takes parts of icons and borders for punctuation. */
function isSpeck({ recognised, role, name, states }: WindowLine): boolean {
  return !!recognised && role === 'text' && !!states?.includes('uncertain') && !/[\p{L}\p{N}]/u.test(name);
}

function isNewText(line: WindowLine | undefined): line is WindowLine {
  return line?.mark === '+' && line.role === 'text' && !!line.recognised;
}

/** A recognised tick that begins a row has its label after it. */
function withTicksNamed(lines: WindowLine[]): WindowLine[] {
  const isLabel = (at: number) => {
    const [tick, label, next] = [lines[at - 1], lines[at], lines[at + 1]];
    const isTick = tick?.mark === '+' && tick.recognised && /^(checkbox|radio)$/.test(tick.role ?? '');
    return isTick && isNewText(label) && label.depth > tick.depth && !label.states?.length && !next?.depth;
  };
  return lines.flatMap((line, at) => {
    if (isLabel(at)) return [];
    return isLabel(at + 1) ? { ...line, name: lines[at + 1]?.name ?? '' } : line;
  });
}

function withCountsJoined(lines: WindowLine[]): WindowLine[] {
  const isNumber = (at: number) => {
    const line = lines[at];
    return (
      isNewText(line) && line.depth === 0 && !lines[at + 1]?.depth && !line.states?.length && /^\d+$/.test(line.name)
    );
  };
  const continues = (at: number) =>
    isNumber(at) && isNumber(at - 1) && Number(lines[at]?.name) === Number(lines[at - 1]?.name) + 1;
  return joinRuns(lines, continues, MIN_COUNT, (first, run) => ({
    ...first,
    ref: undefined,
    role: undefined,
    name: `${first.name}, ${run[1]?.name}, … ${run.at(-1)?.name}`,
  }));
}

/** Column headers, the cells that follow the first of a row, and recognised words side by side. */
function withRowsJoined(lines: WindowLine[]): WindowLine[] {
  const isPiece = (at: number) => {
    const line = lines[at];
    if (line?.recognised) return isNewText(line);
    const isPlain =
      line?.mark === '+' && !line.states?.length && !line.value && (lines[at + 1]?.depth ?? 0) <= line.depth;
    return isPlain && (line.role === 'columnheader' || (line.role === 'cell' && !line.startsRow));
  };
  const continues = (at: number) => {
    const [before, line] = [lines[at - 1], lines[at]];
    if (!line || line.role !== before?.role || !isPiece(at) || !isPiece(at - 1)) return false;
    return line.recognised ? line.depth > 0 : line.depth === before?.depth;
  };
  return joinRuns(lines, continues, MIN_RUN, (first, run) => ({
    ...first,
    ref: undefined,
    role: first.role === 'columnheader' ? first.role : undefined,
    name: renderRow(run.map(({ name, states }) => (states?.includes('uncertain') ? `${name} [?]` : name))),
    states: [],
  }));
}

/** `continues` tells whether a line belongs to the run of the one before it. */
function joinRuns(
  lines: WindowLine[],
  continues: (at: number) => boolean,
  minLength: number,
  join: (first: WindowLine, run: WindowLine[]) => WindowLine,
): WindowLine[] {
  const runs: [WindowLine, ...WindowLine[]][] = [];
  for (const [at, line] of lines.entries()) {
    if (continues(at)) runs.at(-1)?.push(line);
    else runs.push([line]);
  }
  return runs.flatMap((run) => (run.length < minLength ? run : join(run[0], run)));
}
