export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

export interface Trial<T> {
  /** Untimed, before each run. */
  before?(run: number): Promise<unknown> | unknown;
  /** No run starts after this many milliseconds. If only warm-ups ran in that time, the last one counts. */
  budgetMs?: number;
  work(run: number): Promise<T>;
  /** Untimed. Throws if the result is wrong, so that a wrong result never gets a time. */
  check(result: T, run: number): Promise<unknown> | unknown;
}

/** The median time of `runs` checked runs, in milliseconds, after `warmUps` that do not count. */
export async function time<T>(runs: number, trial: Trial<T>, warmUps = 1): Promise<number> {
  const times: number[] = [];
  const end = performance.now() + (trial.budgetMs ?? Infinity);
  for (let run = 0; run < warmUps + runs && performance.now() < end; run++) {
    await trial.before?.(run);
    const start = performance.now();
    const result = await trial.work(run);
    times.push(performance.now() - start);
    await trial.check(result, run);
  }
  return median(times.slice(Math.min(warmUps, times.length - 1)));
}

export interface Row {
  name: string;
  unit: string;
  /** By contender; lower is better. A string, such as "wrong" or "none", is formatFigure in place of a number. */
  figures: Record<string, number | string | undefined>;
  /** The minimum for the best peer's figure divided by Deskhand's. */
  target?: number;
  /** The contenders that the ratio is taken against, if not all the others. */
  against?: string[];
}

export function markdownTable(rows: string[][]): string {
  const [head = [], ...body] = rows;
  return [head, head.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Each contender's figures, and the best peer's divided by Deskhand's. One contender must be named Deskhand. */
export function ratioTable(rows: Row[]): string {
  const names = [...new Set(rows.flatMap(({ figures }) => Object.keys(figures)))];
  const lines = rows.map(({ name, unit, figures, target, against }) => {
    const peers = (against ?? names.filter((each) => each !== 'Deskhand')).map((each) => figures[each]);
    const best = Math.min(...peers.filter((figure) => typeof figure === 'number'));
    const ratio = typeof figures.Deskhand === 'number' ? best / figures.Deskhand : Number.NaN;
    const known = Number.isFinite(ratio);
    const verdict =
      target === undefined ? '' : `${target}x${known ? (ratio >= target ? ', met' : ', **missed**') : ''}`;
    return [
      name,
      ...names.map((each) => formatFigure(figures[each], unit)),
      known ? `${ratio.toFixed(2)}x` : '',
      verdict,
    ];
  });
  return markdownTable([['Work', ...names, 'Ratio', 'Target'], ...lines]);
}

function formatFigure(figure: number | string | undefined, unit: string): string {
  if (typeof figure !== 'number') return figure ?? '';
  return `${figure.toLocaleString('en', { maximumFractionDigits: figure < 1 ? 2 : figure < 100 ? 1 : 0 })} ${unit}`;
}
