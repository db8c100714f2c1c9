// Takes the README's picture: a real run, with its calls and answers in a terminal beside the programs.
// node scripts/picture.ts, after `npm test` has installed the programs and built the server.
import { appendFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import sharp from 'sharp';
import { refOf, scratch, startServer } from '../test/harness/client.js';
import { startDisplay } from '../test/harness/display.js';
import { startSite } from '../test/harness/site.js';

const ORDER = `<title>Order 1042</title><style>body { font: 16px sans-serif; margin: 24px } td { padding: 4px 24px 4px 0 }</style>
  <h2>Order 1042</h2><table><tr><td>Desk lamp<td>48.50</table>
  <p><label>Quantity <input id=quantity size=4 value=1></label>
  <button onclick="total.textContent = 'Total ' + (quantity.value * 48.5).toFixed(0)">Update</button><p id=total>`;

await using site = await startSite({ '/order': ORDER });
await using display = await startDisplay({ size: '1280x760' });
await using server = await startServer({ env: display.env });
const transcript = join(scratch(), 'transcript');

async function callAndShow(tool: string, args: object): Promise<string> {
  const { all } = await server.ok(tool, args);
  appendFileSync(transcript, `\x1b[1;36m${tool}\x1b[0;36m ${JSON.stringify(args)}\x1b[0m\n${all}\n\n`);
  return all;
}

async function place(title: string, x: number, y: number, width: number, height: number): Promise<number> {
  const windows: { hwnd: number; title: string }[] = (await server.ok('desktop_windows_list')).json;
  const hwnd = windows.find((window) => window.title.includes(title))?.hwnd ?? 0;
  await server.ok('desktop_window_resize', { hwnd, width, height });
  await server.ok('desktop_window_move', { hwnd, x, y });
  return hwnd;
}

const page = await callAndShow('browser_navigate', { url: site.url('/order') });
const colours = ['-bg', '#14181f', '-fg', '#e6e6e6', '-fa', 'DejaVu Sans Mono', '-fs', '12', '-b', '12'];
await display.open(
  'xterm',
  [...colours, '-T', 'Calls and answers', '-e', 'tail', '-n+1', '-f', transcript],
  'Calls',
  {},
);
await display.open('galculator', [], '^galculator$', {});
await place('Order 1042', 760, 0, 520, 390);
await place('Calls', 0, 0, 760, 760);
const hwnd = await place('galculator', 760, 390, 520, 370);

// As root, Chrome warns of its missing sandbox in a bar above the page.
if (process.getuid?.() === 0) await server.ok('desktop_mouse', { action: 'click', x: 1246, y: 115 });

await callAndShow('browser_type', { ref: refOf(page, 'Quantity'), text: '12' });
const total = /Total ([\d.]+)/.exec(await callAndShow('browser_click', { text: 'Update' }))?.[1];
await callAndShow('desktop_input', { mode: 'type', hwnd, text: `${total}*1.4` });
await callAndShow('desktop_mouse', { action: 'click', hwnd, text: '=' });
await callAndShow('desktop_snapshot', { hwnd, find: '814' });

const path = join(scratch(), 'screen.png');
await server.ok('desktop_screenshot', { path });
await sharp(path)
  .png({ palette: true })
  .toFile(resolve(import.meta.dirname, '../docs/at-work.png'));
