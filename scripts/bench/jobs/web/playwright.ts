import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Peer, type Step, type Target } from './peer.ts';

/** From this many fields on, reading the form and filling it at once takes fewer calls. */
const FORM_FIELDS = 3;
const PATIENCE_MS = 20_000;

/** It has no tool that types at the caret. This spares it a call to find the element that has the focus. */
const FOCUSED = '*:focus';

/** Its tools take a role and a name, so it reads only to find what has no name. */
export class Playwright extends Peer {
  /** A call that comes before its target is there is made again, and counts once. */
  override async call(tool: string, given?: object, end = performance.now() + PATIENCE_MS): Promise<string> {
    return super.call(tool, given).catch(async (error: Error) => {
      if (!error.message.includes('does not match any elements') || performance.now() > end) throw error;
      this.transcript.pop();
      await sleep(50);
      return this.call(tool, given, end);
    });
  }

  protected override async locate(target: Target): Promise<string> {
    if ('ref' in target) return target.ref;
    const name = JSON.stringify(target.name);
    const all =
      target.role === 'text'
        ? `internal:text=${name}s >> visible=true`
        : `internal:role=${target.role}${target.name && `[name=${name}${target.exact ? 's' : 'i'}]`}`;
    return `${all} >> nth=${target.last ? -1 : 0}`;
  }

  protected async send(steps: Step<string>[], about?: string): Promise<string | undefined> {
    while (steps.length > 0) {
      const end = steps.findIndex(({ op }) => op !== 'fill' && op !== 'select');
      const fields = end < 0 ? steps.length : end;
      if (fields >= FORM_FIELDS) await this.#fillForm(steps.splice(0, fields));
      else await this.#sendFirst(steps);
    }
    return about && this.call('browser_find', { regex: about });
  }

  async #fillForm(steps: Step<string>[]): Promise<void> {
    const fields = steps.flatMap((step) =>
      step.op === 'fill' || step.op === 'select'
        ? { target: step.on, name: 'field', type: step.op === 'fill' ? 'textbox' : 'combobox', value: step.text }
        : [],
    );
    if (this.view.length === 0) await this.call('browser_find', { regex: 'textbox|combobox|spinbutton' });
    await this.call('browser_fill_form', { fields });
  }

  /** Takes the first step off the list, along with an Enter that its call can press. */
  async #sendFirst(steps: Step<string>[]): Promise<unknown> {
    const step = steps.shift();
    const submit = () => steps[0]?.op === 'press' && steps[0].text === 'Enter' && Boolean(steps.shift());
    switch (step?.op) {
      case 'open':
        return this.call('browser_navigate', { url: step.url });
      case 'click':
      case 'download':
      case 'dblclick':
        return this.call('browser_click', { target: step.on, doubleClick: step.op === 'dblclick' });
      case 'fill':
        return this.call('browser_type', { target: step.on, text: step.text, submit: submit() });
      case 'type':
        return this.call('browser_type', { target: FOCUSED, text: step.text, slowly: true, submit: submit() });
      case 'insert':
        return this.call('browser_type', { target: FOCUSED, text: step.text });
      case 'select':
        return this.call('browser_select_option', { target: step.on, values: [step.text] });
      case 'upload':
        await this.call('browser_click', { target: step.on });
        return this.call('browser_file_upload', { paths: [step.text] });
      case 'press':
        return this.call('browser_press_key', { key: step.text });
      case 'wait':
        return step.forTarget || this.call('browser_wait_for', { text: step.text, time: PATIENCE_MS / 1000 });
    }
  }

  async switchTo(tab: 'popup' | 'opener'): Promise<void> {
    await this.flush();
    // It goes back by itself when the pop-up closes.
    if (tab === 'popup') await this.call('browser_tabs', { action: 'select', index: 1 });
  }

  async downloaded(name: string): Promise<string> {
    await this.flush();
    const saved = () => /Downloaded file .* to "(.+)"/.exec(this.transcript.at(-1)?.answer ?? '')?.[1];
    for (let looks = 0; !saved() && looks < 5; looks++) await this.call('browser_snapshot', { depth: 1 });
    return resolve(this.server.folder, saved() ?? assert.fail(`no answer names the file of ${name}`));
  }

  /** Like Deskhand, it gets a script that runs outside the page and goes by roles and names. */
  async tables(links: string[]): Promise<string[][]> {
    await this.flush();
    const code = `async (page) => {
      const read = () => page.getByRole('table').last().getByRole('row').allInnerTexts();
      const rows = await read();
      for (const name of ${JSON.stringify(links)}) {
        await page.getByRole('button', { name, exact: true }).click();
        await page.waitForLoadState();
        rows.push(...(await read()).slice(1));
      }
      return rows;
    }`;
    const rows: string[] = JSON.parse(
      /^\[.*\]$/m.exec(await this.call('browser_run_code_unsafe', { code }))?.[0] ?? '',
    );
    return rows.map((row) => row.split('\t').slice(1));
  }
}
