// Pictures of web pages, with their labels from the DOM.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import CDP from 'chrome-remote-interface';
import type { Label, Screen } from './score.ts';

/** Runs in the page. A label is as much of one block's line as has no gap wider than its font size. */
function visibleLabels(): Label[] {
  const runs: { text: string; block: Element; box: DOMRect; whole: boolean; face: string }[] = [];
  const blockOf = (element: Element): Element =>
    getComputedStyle(element).display === 'inline' && element.parentElement ? blockOf(element.parentElement) : element;
  const isClipped = (box: DOMRect, element: Element | null): boolean => {
    if (!element || element === document.body) return false;
    const cuts =
      getComputedStyle(element).overflowX !== 'visible' && box.right > element.getBoundingClientRect().right - 1;
    return cuts || isClipped(box, element.parentElement);
  };
  const range = document.createRange();
  const visit = (node: Node, parent: Element): void => {
    if (node instanceof Element) {
      for (const child of [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes]) visit(child, node);
    }
    if (!(node instanceof Text) || !parent.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return;
    const { fontSize, fontFamily, textTransform } = getComputedStyle(parent);
    const block = blockOf(parent);
    const root = parent.shadowRoot?.contains(node) ? parent.shadowRoot : (parent.getRootNode() as Document);
    const text = textTransform === 'uppercase' ? node.data.toUpperCase() : node.data;
    for (const { 0: word, index } of text.matchAll(/[^\s/-]+|\S/g)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const box = range.getBoundingClientRect();
      const corners = [
        root.elementFromPoint(box.left + 1, box.top + 2),
        root.elementFromPoint(box.right - 1, box.bottom - 2),
      ];
      const whole =
        !isClipped(box, parent) &&
        corners.every((top) => top && (block.contains(top) || top.contains(block)) && top !== document.documentElement);
      const run = runs.at(-1);
      const gap = box.left - (run?.box.right ?? 0);
      const size = Number.parseFloat(fontSize) * parent.currentCSSZoom;
      if (run?.block === block && Math.abs(run.box.top - box.top) < size / 2 && gap > -size && gap < size) {
        run.text += gap > size / 6 ? ` ${word}` : word;
        run.box.width = box.right - run.box.left;
        run.whole &&= whole;
      } else runs.push({ text: word, block, box, whole, face: fontFamily });
    }
  };
  visit(document.body, document.body);
  const k = devicePixelRatio;
  return runs
    .filter(({ whole, text }) => whole && /[\p{L}\p{N}]/u.test(text))
    .map(({ text, box, face }) => ({
      text,
      face,
      rect: { x: box.x * k, y: box.y * k, width: box.width * k, height: box.height * k },
    }));
}

export type Camera = Awaited<ReturnType<typeof startCamera>>;

/** A headless Chromium whose screen is 1920 × 1080 times `scale`. */
export async function startCamera(scale: number) {
  const profile = mkdtempSync(join(tmpdir(), 'deskhand-bench-'));
  const flags = `--headless --remote-debugging-port=0 --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update --hide-scrollbars --force-device-scale-factor=${scale}`;
  const args = [
    ...flags.split(/\s+/),
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    `--user-data-dir=${profile}`,
  ];
  if (process.getuid?.() === 0) args.push('--no-sandbox');
  const browser = spawn('chromium', [...args, 'about:blank'], { stdio: ['ignore', 'ignore', 'pipe'] });
  let port = 0;
  for await (const line of createInterface(browser.stderr)) {
    port = Number(/ws:\/\/127\.0\.0\.1:(\d+)/.exec(line)?.[1]);
    if (port) break;
  }
  const { Page, Runtime, Emulation, Browser } = await CDP({ host: '127.0.0.1', port });
  await Page.enable();
  await Emulation.setDeviceMetricsOverride({ width: 1920, height: 1080, deviceScaleFactor: scale, mobile: false });

  async function evaluate<T>(work: () => T): Promise<Awaited<T>> {
    const { result } = await Runtime.evaluate({ expression: `(${work})()`, returnByValue: true, awaitPromise: true });
    return result.value;
  }

  return {
    evaluate,
    async open(url: string): Promise<void> {
      await Promise.all([Page.loadEventFired(), Page.navigate({ url })]);
    },
    async shoot(): Promise<Screen> {
      const { data } = await Page.captureScreenshot({ optimizeForSpeed: true });
      return { png: Buffer.from(data, 'base64'), labels: await evaluate(visibleLabels) };
    },
    async [Symbol.asyncDispose](): Promise<void> {
      await Promise.all([once(browser, 'exit'), Browser.close().catch(() => {})]);
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
