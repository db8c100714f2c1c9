import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../../../test/harness/client.js';
import { type Named, Peer, type Step } from './peer.ts';

type Call = [tool: string, given: Record<string, unknown>];

const CAN_INCLUDE_SNAPSHOT = ['click', 'fill_form', 'press_key', 'upload_file'];

/** Neighbouring fields go into one call, and so does an Enter after typing. */
function callsFor(steps: Step<string>[]): Call[] {
  const calls: Call[] = [];
  for (const step of steps) {
    const [tool, given] = calls.at(-1) ?? [];
    if (step.op === 'open') calls.push(['navigate_page', { url: step.url }]);
    else if (step.op === 'fill' || step.op === 'select') {
      const element = { uid: step.on, value: step.text };
      if (Array.isArray(given?.elements)) given.elements.push(element);
      else calls.push(['fill_form', { elements: [element] }]);
    } else if (step.op === 'upload') calls.push(['upload_file', { uid: step.on, filePaths: [step.text] }]);
    else if ('on' in step) calls.push(['click', { uid: step.on, dblClick: step.op === 'dblclick' }]);
    else if (step.op === 'type' || step.op === 'insert') calls.push(['type_text', { text: step.text }]);
    else if (step.op === 'wait') calls.push(['wait_for', { text: [step.text], timeout: 60_000 }]);
    else if (tool === 'type_text' && given && step.text === 'Enter' && !given.submitKey) given.submitKey = step.text;
    else calls.push(['press_key', { key: step.text }]);
  }
  return calls;
}

/** Its tools take only refs. A snapshot comes with the last action's answer where that tool offers one. */
export class DevTools extends Peer {
  #pageId = 1;

  protected async send(steps: Step<string>[], about?: string, again = false): Promise<string | undefined> {
    const calls = callsFor(steps);
    const [last, given] = calls.at(-1) ?? [''];
    if (about !== undefined && last !== 'wait_for') {
      if (given && CAN_INCLUDE_SNAPSHOT.includes(last)) given.includeSnapshot = true;
      // Its usual snapshot leaves some things out, so a second look for the same thing is a verbose one.
      else calls.push(['take_snapshot', { verbose: again }]);
    }
    let answer: string | undefined;
    for (const [tool, each] of calls) answer = await this.call(tool, { pageId: this.#pageId, ...each });
    return answer;
  }

  async switchTo(tab: 'popup' | 'opener'): Promise<void> {
    await this.flush();
    if (tab === 'popup') await this.call('list_pages');
    this.#pageId = tab === 'popup' ? 2 : 1;
    this.forget();
  }

  /** No answer names the file, so it is taken from where Chrome saves downloads. */
  async downloaded(name: string): Promise<string> {
    await this.flush();
    const path = join(this.server.folder, 'Downloads', name);
    await until(() => existsSync(path), name, 10_000);
    return path;
  }

  override async textOf(editor: Named): Promise<string> {
    const uid = await this.locate(editor);
    const line = this.view.find(({ ref }) => ref === uid)?.text ?? '';
    return /value="(.*)"/s.exec(line)?.[1] ?? assert.fail('the editor shows no value');
  }

  /** Its snapshots have no rows or cells. Each row begins with a checkbox. */
  async tables(links: string[]): Promise<string[][]> {
    const rows: string[][] = [];
    for (const name of [undefined, ...links]) {
      if (name) await this.do({ op: 'click', on: { role: 'button', name, exact: true } });
      let row: string[] = [];
      for (const line of await this.look('table')) {
        if (line.role === 'checkbox') {
          row = [];
          rows.push(row);
        } else if (['', 'link'].includes(line.role)) row.push(line.name);
      }
    }
    return rows;
  }
}
