import { createInterface } from 'node:readline';
import type { Question, Reply } from '../server/gate.ts';

const WIDTH = 100;

/** Two aligned columns, the second wrapped. */
export function columns(rows: [string, string][]): string {
  const indent = Math.max(...rows.map(([left]) => left.length)) + 4;
  const line = new RegExp(`\\S.{0,${WIDTH - indent - 1}}(?=\\s|$)|\\S+`, 'g');
  const wrap = (text: string) => (text.match(line) ?? []).join(`\n${' '.repeat(indent)}`);
  return rows.map(([left, right]) => (`  ${left}`.padEnd(indent) + wrap(right)).trimEnd()).join('\n');
}

/** Escapes control characters, so that text from a page or window cannot send escape sequences to the terminal. */
export function escapeControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Where a command's output goes, and where its questions are answered: this process's own, or that of a session's caller. */
export interface Terminal {
  /** Whether a person is typing. */
  interactive: boolean;
  out(text: string): void;
  err(text: string): void;
  /** Undefined at the end of the input. */
  readLine(): Promise<string | undefined>;
}

export function ownTerminal(): Terminal {
  let lines: AsyncIterator<string> | undefined;
  return {
    interactive: process.stdin.isTTY === true,
    out: (text) => console.log(text),
    err: (text) => console.error(text),
    async readLine() {
      lines ??= createInterface({ input: process.stdin, crlfDelay: Infinity })[Symbol.asyncIterator]();
      return (await lines.next()).value;
    },
  };
}

export async function askInTerminal({ id, message, choices }: Question, terminal: Terminal): Promise<Reply> {
  terminal.err(escapeControls([message, ...choices.map((choice, index) => `  ${index + 1}. ${choice}`)].join('\n')));
  const typed = (await terminal.readLine())?.trim() ?? '';
  return { id, choice: choices[/^y(es)?$/i.test(typed) ? 1 : Number(typed) - 1] };
}
