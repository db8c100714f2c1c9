import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { scratch, until } from '../harness/client.js';

const PAGE = `<meta charset="utf-8"><input aria-label="Name"><p>
<button onclick="document.title = 'saved:' + document.querySelector('input').value">Save</button>`;
const CHROMIUM = [
  '--no-sandbox',
  '--disable-gpu',
  '--no-first-run',
  '--ozone-platform=wayland',
  '--password-store=basic',
];
const NO_TREE = { AT_SPI_BUS_ADDRESS: 'unix:path=/none' };

/** Opens a window with a field, Name, and a button, Save. `saved` waits for the text that the button last saved. */
export async function openForm(session, server, toolkit, { tree = true } = {}) {
  const folder = scratch();
  const path = join(folder, `form-${basename(folder)}`);
  const titled = (start) =>
    until(
      async () => (await server.ok('desktop_windows_list')).json.find(({ title }) => title.startsWith(start)),
      `the window of ${toolkit}`,
      60_000,
    );
  let program;
  if (toolkit === 'chromium') {
    writeFileSync(`${path}.html`, `<title>${basename(path)}</title>${PAGE}`);
    const own = [`--user-data-dir=${folder}`, '--force-renderer-accessibility', `--app=file://${path}.html`];
    program = session.start('chromium', [...CHROMIUM, '--window-size=600,400', ...own]);
  } else {
    const [kind, env] = toolkit === 'xwayland' ? ['gtk3', { GDK_BACKEND: 'x11' }] : [toolkit];
    program = session.start('python3', [join(import.meta.dirname, 'form.py'), kind, path], {
      ...env,
      ...(!tree && NO_TREE),
    });
  }
  const window = await titled(basename(path));
  const snapshot = async () => (await server.call('desktop_snapshot', { hwnd: window.hwnd })).text;
  if (tree) await until(async () => /\[textbox\] "Name"/.test(await snapshot()), `the tree of ${toolkit}`, 60_000);
  return {
    ...window,
    async saved() {
      if (toolkit === 'chromium') return (await titled('saved:')).title.slice('saved:'.length);
      const text = await until(() => existsSync(path) && readFileSync(path, 'utf8'), 'the saved text', 8000);
      rmSync(path);
      return text;
    },
    [Symbol.dispose]: () => process.kill(-program.pid, 'SIGKILL'),
  };
}
