import { join } from 'node:path';
import { lineFor, type Named, Peer, type Step, type Target } from './peer.ts';

type Result = { success: boolean; error?: string; result?: Record<string, unknown> };
type Snapshot = { tree?: string; treeChange?: { startLine: number; deleteCount: number; lines: string[] } };

/** Sends all steps in one batch, which ends with the changes to its interactive snapshot. */
export class AgentBrowser extends Peer {
  #tree: string[] = [];
  /** What the next batch begins with. */
  #first: string[][] = [];
  readonly #download = join(this.server.folder, 'download');

  /** Its interactive snapshot leaves some things out, which it can still find by their text. */
  protected override async locate(target: Target): Promise<string> {
    if ('ref' in target || target.role !== 'text') return `@${await super.locate(target)}`;
    const line = lineFor(target, this.view) ?? lineFor(target, await this.look(target.name));
    return line ? `@${line.ref}` : target.name;
  }

  protected async send(steps: Step<string>[], about?: string, again = false): Promise<string | undefined> {
    const commands = [...this.#first.splice(0), ...steps.map((step) => this.#commandFor(step))];
    if (about === undefined) return void (await this.#batch(commands));
    // Its clicks do not wait for what they start.
    if (again) commands.push(['wait', '--load', 'networkidle']);
    const results = await this.#batch([...commands, ['snapshot', '-i', '--delta']]);
    const { tree, treeChange }: Snapshot = results.at(-1)?.snapshot ?? {};
    if (tree !== undefined) this.#tree = tree.split('\n');
    if (treeChange) this.#tree.splice(treeChange.startLine, treeChange.deleteCount, ...treeChange.lines);
    return this.#tree.join('\n');
  }

  #commandFor(step: Step<string>): string[] {
    switch (step.op) {
      case 'open':
        return ['open', step.url];
      case 'download':
        return ['download', step.on, this.#download];
      case 'press':
        return ['press', step.text];
      case 'type':
        return ['keyboard', 'type', step.text];
      case 'insert':
        return ['keyboard', 'inserttext', step.text];
      case 'wait':
        return ['wait', '--text', step.text];
      default:
        if (!step.on.startsWith('@')) return ['find', 'text', step.on, step.op];
        return [step.op, step.on, ...('text' in step ? [step.text] : [])];
    }
  }

  async #batch(commands: string[][]): Promise<Record<string, unknown>[]> {
    const answer = await this.call('agent_browser_batch', { commands, omitCommand: true, bail: true });
    return (JSON.parse(answer) as Result[]).map(({ result }) => result ?? {});
  }

  async switchTo(tab: 'popup' | 'opener'): Promise<void> {
    await this.flush();
    this.#first = [['tab', tab === 'popup' ? 't2' : 't1']];
    this.forget();
  }

  async downloaded(): Promise<string> {
    await this.flush();
    return this.#download;
  }

  override async textOf(editor: Named): Promise<string> {
    const ref = await this.locate(editor);
    return String((await this.#batch([['get', 'text', ref]]))[0]?.text);
  }

  async tables(links: string[]): Promise<string[][]> {
    const read = ['find', 'role', 'main', 'text'];
    const turn = (name: string) => [
      ['find', 'role', 'button', 'click', '--name', name, '--exact'],
      ['wait', '--url', `**=${name}`],
      ['wait', '--load', 'load'],
      read,
    ];
    const first = await this.#batch([...this.takeHeld().map((step) => this.#commandFor(step)), read]);
    const texts = [...first, ...(await this.#batch(links.flatMap(turn)))].flatMap(({ text }) => (text as string) ?? []);
    return texts.flatMap((text) => text.split('\n')).map((row) => row.split('\t').slice(1));
  }
}
