import assert from 'node:assert/strict';
import { Caller } from '../caller.ts';

/** An element by its role and name, or by a ref from an answer. The role `text` is for what has no role. */
export interface Named {
  role: string;
  name: string;
  exact?: boolean;
  last?: boolean;
}
export type Target = Named | { ref: string };

export type Step<T = Target> =
  | { op: 'open'; url: string }
  | { op: 'click' | 'dblclick' | 'download'; on: T }
  | { op: 'fill' | 'select' | 'upload'; on: T; text: string }
  | { op: 'press' | 'type' | 'insert'; text: string }
  /** With `forTarget`, it only waits for the next step's target. */
  | { op: 'wait'; text: string; forTarget?: boolean };

/** A line of a snapshot. */
export interface Line {
  role: string;
  name: string;
  ref: string | undefined;
  text: string;
}

/** How long a target may take to show. */
const PATIENCE_MS = 20_000;

function linesOf(snapshot: string): Line[] {
  return snapshot.split(/\n(?= *(?:- |uid=))/).map((text) => {
    const [, role = '', name = ''] =
      /^ *(?:- '?|uid=\S+ )([\w-]*)(?: ?"((?:[^\\]|\\.)*?)"(?=[\s:']|$))?/.exec(text) ?? [];
    return { role, name: name.trim(), ref: /(?:ref|uid)=(\w+)/.exec(text)?.[1], text };
  });
}

/** The lines after the first that holds `words`. */
export function after(lines: Line[], words: string): Line[] {
  const at = lines.findIndex((line) => line.text.includes(words));
  return at < 0 ? [] : lines.slice(at + 1);
}

export function lineFor({ role, name, exact, last }: Named, lines: Line[]): Line | undefined {
  const alike = lines.filter((line) => line.ref && (role === 'text' || line.role === role));
  if (last) alike.reverse();
  const wanted = name.toLowerCase();
  const inPart = (line: Line) => line.name.toLowerCase().includes(wanted) || line.text.includes(`value="${name}"`);
  return alike.find((line) => line.name.toLowerCase() === wanted) ?? (exact ? undefined : alike.find(inPart));
}

/**
 * A peer, played by an agent that knows names only. Steps are held back until the route needs an answer, so that each
 * peer can send them in as few calls as its tools allow. A target that no answer has shown needs such an answer.
 */
export abstract class Peer extends Caller {
  /** The latest snapshot of this page. */
  protected view: Line[] = [];
  #held: Step<string>[] = [];

  /**
   * Sends steps, and then reads the page if `about` is given. A peer that can search reads only around that. With
   * `again`, the last look was for the same thing.
   */
  protected abstract send(steps: Step<string>[], about?: string, again?: boolean): Promise<string | undefined>;
  /** Goes to the pop-up that the last step opened, or back from it. */
  abstract switchTo(tab: 'popup' | 'opener'): Promise<void>;
  /** The path of the file that the last `download` step saved. */
  abstract downloaded(name: string): Promise<string>;
  /** The cells of the table on this page and on the pages behind the links of these names. */
  abstract tables(links: string[]): Promise<string[][]>;
  /** An editor's text, where a tool gives it with its spaces and line breaks. */
  textOf?(editor: Named): Promise<string>;

  /** Follows a route to its end. */
  async play(route: () => Promise<unknown>): Promise<unknown> {
    this.#held = [];
    const outcome = await route();
    await this.flush();
    return outcome;
  }

  async do(...steps: Step[]): Promise<void> {
    for (const step of steps) {
      if (step.op === 'open') this.view = [];
      const resolved = 'on' in step ? { ...step, on: await this.locate(step.on) } : step;
      this.#held.push(resolved);
    }
  }

  protected takeHeld(): Step<string>[] {
    return this.#held.splice(0);
  }

  async flush(): Promise<void> {
    if (this.#held.length > 0) await this.send(this.takeHeld());
  }

  async look(about: string, again = false): Promise<Line[]> {
    this.view = linesOf((await this.send(this.takeHeld(), about, again)) ?? '');
    return this.view;
  }

  /** The agent knows that its last step replaces what it has seen. */
  forget(): void {
    this.view = [];
  }

  /** The line that `choose` picks, from the latest snapshot or else from a new one. Further looks in vain are not counted. */
  async pick(about: string, choose: (lines: Line[]) => Line | undefined): Promise<{ ref: string } & Line> {
    const end = performance.now() + PATIENCE_MS;
    for (let looks = 0, counted = 0; ; looks++) {
      const line = choose(this.view);
      if (line?.ref) return { ...line, ref: line.ref };
      assert.ok(performance.now() < end, `no snapshot shows ${about}`);
      if (looks === 1) counted = this.transcript.length;
      if (looks > 1) this.transcript.splice(counted);
      await this.look(about, looks % 2 === 1);
    }
  }

  /** What the peer's tools take for this target. */
  protected async locate(target: Target): Promise<string> {
    if ('ref' in target) return target.ref;
    return (await this.pick(target.name, (lines) => lineFor(target, lines))).ref;
  }
}
