// The floor of a task: the time of the fewest CDP commands that do the work, with no server, snapshot or checks.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Connection } from '../../../src/browser/cdp/connection.ts';
import type { CdpSession } from '../../../src/browser/cdp/session.ts';
import { transportOver } from '../../../src/browser/cdp/transport.ts';
import { BrowserProcess } from '../../../src/browser/sources/launch/process.ts';
import type { Settings } from '../../../src/core/settings/settings.ts';

/** A tab of the browser that Deskhand would launch, with its flags. */
export class BareTab {
  readonly #session: CdpSession;
  readonly #quit: () => Promise<void>;

  private constructor(session: CdpSession, quit: () => Promise<void>) {
    this.#session = session;
    this.#quit = quit;
  }

  static async launch(): Promise<BareTab> {
    const userDataDir = mkdtempSync(join(tmpdir(), 'dh-bench-'));
    const browser = new BrowserProcess({} as Settings, { userDataDir, headless: true });
    const { promise, resolve: attached, reject } = Promise.withResolvers<CdpSession>();
    const connection = new Connection(transportOver(browser.pipes), {
      attached,
      detached() {},
      closed: () => reject(browser.failure()),
    });
    const pages = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true, filter: [{ type: 'page' }] };
    connection.root.post('Target.setAutoAttach', pages);
    const session = await promise;
    await session.send('Page.enable');
    return new BareTab(session, async () => {
      browser.pipes.close();
      await browser.end(2000);
      rmSync(userDataDir, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  async open(url: string): Promise<void> {
    const { promise: parsed, resolve } = Promise.withResolvers<unknown>();
    const stop = this.#session.on('Page.domContentEventFired', resolve);
    await Promise.all([this.#session.send('Page.navigate', { url }), parsed]);
    stop();
  }

  /** Types `values` into the page's inputs as real input, one event each. */
  async fill(values: string[]): Promise<void> {
    for (const [index, text] of values.entries()) {
      await this.#run((at: number) => document.querySelectorAll('input')[at]?.focus(), index);
      await this.#session.send('Input.insertText', { text });
    }
  }

  /** Scrolls to the button that a selector finds if it is out of view, clicks it, and reads the page's status line. */
  async click(selector = 'button'): Promise<string> {
    const { x, y } = await this.#run((css: string) => {
      const button = document.querySelector(css);
      if ((button?.getBoundingClientRect().bottom ?? 0) > innerHeight) button?.scrollIntoView({ block: 'center' });
      return button?.getBoundingClientRect().toJSON();
    }, selector);
    const at = { x: x + 2, y: y + 2 };
    const press = { ...at, button: 'left', clickCount: 1 } as const;
    await Promise.all([
      this.#session.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...at }),
      this.#session.send('Input.dispatchMouseEvent', { type: 'mousePressed', ...press }),
      this.#session.send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...press }),
    ]);
    return this.#run((id: string) => document.getElementById(id)?.textContent ?? '', 'status');
  }

  async screenshot(): Promise<Buffer> {
    const jpeg = { format: 'jpeg', quality: 80, optimizeForSpeed: true } as const;
    return Buffer.from((await this.#session.send('Page.captureScreenshot', jpeg)).data, 'base64');
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#quit();
  }

  async #run<Argument, Result>(code: (argument: Argument) => Result, argument: Argument): Promise<Result> {
    const expression = `(${code})(${JSON.stringify(argument)})`;
    const { result, exceptionDetails } = await this.#session.send('Runtime.evaluate', {
      expression,
      returnByValue: true,
    });
    assert.ifError(exceptionDetails);
    return result.value;
  }
}
