// cua-driver's way through the desktop tasks of test/apps, by the start of the task's name.
import { Caller } from '../caller.ts';
import type { Scene } from '../job.ts';

export type Session = Scene & { env: NodeJS.ProcessEnv; folder: string; path(name: string): string };

export class CuaDriver extends Caller {
  launch(name: string, ...additional_arguments: string[]): Promise<string> {
    return this.call('launch_app', { name, additional_arguments });
  }

  /** A batch that answers with what changed. */
  look(...steps: object[]): Promise<string> {
    return this.call('run_steps', { steps, delivery_mode: 'foreground', observe: {} });
  }

  /** A batch that reads nothing. */
  run(...steps: object[]): Promise<string> {
    return this.call('run_steps', { steps, delivery_mode: 'foreground' });
  }

  /** The text comes only in the structured part of the answer, so that counts as read here. */
  async clipboard(): Promise<string> {
    const given = { include_text: true };
    const reply = await this.server.call('clipboard_read', given);
    const { text } = reply.structured as { text: string };
    this.transcript.push({ tool: 'clipboard_read', given, answer: reply.text + text });
    return text;
  }
}

// A batch's steps stay in the window that was last named.
const shows = (window: string, more = {}) => ({ wait_for: { window, ...more, timeout_ms: 10_000 } });
const click = (name: string, more = {}) => ({ click: { name, nth: 0, ...more } });
/** Through the button's accessibility action, which needs no focus. */
const button = (name: string, more = {}) => click(name, { role: 'button', delivery_mode: 'background', ...more });
const type = (text: string, more = {}) => ({ type_text: { text, ...more } });

function press(chord: string, more = {}) {
  const keys = chord.split('+');
  return keys.length > 1 ? { hotkey: { keys, ...more } } : { press_key: { key: chord, ...more } };
}

/** Alt+4 opens the tab Execute SQL, and Ctrl+T an editor in it. The statement must have run before it is written. */
async function runSql(cua: CuaDriver, sql: string): Promise<void> {
  await cua.look(
    shows('shop.db', { name: 'Write Changes' }),
    press('alt+4'),
    press('ctrl+t'),
    type(sql),
    press('ctrl+enter'),
  );
  await cua.run(press('ctrl+s', { window: 'shop.db' }));
}

function windowIn(observation: string) {
  const [, window_id, pid] = (/^window_id=(\d+) pid=(\d+)/m.exec(observation) ?? []).map(Number);
  return { pid, window_id };
}

/** In LibreOffice's open Save dialog. */
async function saveAsXlsx(cua: CuaDriver, path: string): Promise<void> {
  await cua.look(press('ctrl+a', { window: 'Save' }), type(`${path}\n`), shows('Confirm', { name: 'Use Excel' }));
  await cua.run(button('Use Excel', { window: 'Confirm' }));
}

export const ROUTES: Record<string, Record<string, (cua: CuaDriver, session: Session) => Promise<unknown>>> = {
  Terminal: {
    // Its tree has none of a terminal's text, and Select All takes only what shows, so it makes all of it show.
    async read(cua, session) {
      await cua.launch('xfce4-terminal', '--maximize', '--font=Monospace 6');
      const command = type(`cat ${session.path('build.log')}\n`);
      const copy = [press('ctrl+shift+a', { window: 'Terminal' }), press('ctrl+shift+c')];
      await cua.run(shows('Terminal', { role: 'terminal' }), command, ...copy);
      for (let looks = 0; ; looks++) {
        const text = await cua.clipboard();
        if (text.includes('exit code') || looks === 3) return text;
        await cua.run(...copy);
      }
    },
  },
  Thunar: {
    // Its tree has the files only in the list view.
    async rename(cua, session) {
      await cua.launch('thunar', session.folder);
      await cua.look(shows('Thunar', { name: 'Home' }), press('ctrl+2'));
      await cua.look(click('draft.txt', { window: 'Thunar' }), press('F2'), shows('Rename', { role: 'textfield' }));
      // Setting the value also confirms the dialog.
      await cua.run({ set_value: { window: 'Rename', role: 'textfield', value: 'Offer Zürich.md' } });
    },
    async move(cua) {
      await cua.run(
        click('invoice-17.txt', { window: 'Thunar' }),
        press('shift+down'),
        press('ctrl+x'),
        click('Archive', { count: 2 }),
        shows('Archive', { name: 'older.txt' }),
        press('ctrl+v'),
      );
    },
  },
  sqlitebrowser: {
    // In the dialog its tree lacks the Type box, and it refuses to click the nameless PK cell. So it types SQL.
    async create(cua, session) {
      await cua.launch('sqlitebrowser', session.path('shop.db'));
      await runSql(cua, 'CREATE TABLE suppliers (id INTEGER PRIMARY KEY, city TEXT);');
    },
    edit: (cua) => runSql(cua, "UPDATE parts SET stock = 40 WHERE name = 'washer';"),
  },
  Calc: {
    async add(cua, session) {
      const select = (range: string) => [press('ctrl+shift+F5', { window: 'LibreOffice Calc' }), type(`${range}\n`)];
      await cua.launch('localc', session.path('sales.csv'));
      await cua.look(shows('Text Import', { name: 'OK' }));
      const opened = await cua.look(
        button('OK', { window: 'Text Import' }),
        shows('LibreOffice Calc', { name: 'File' }),
      );
      const menu = (...path: string[]) => cua.call('invoke_menu', { ...windowIn(opened), path });
      await cua.run(
        ...[...select('E1'), type('Total\n')],
        ...[...select('E2:E501'), type('=C2*D2'), press('alt+enter')],
        ...select('E1'),
      );
      await menu('Data', 'Sort Descending');
      await cua.run(...select('A499:E501'), press('ctrl+c'), ...select('E1:E11'));
      const lastRows = await cua.clipboard();
      await menu('Insert', 'Chart...');
      await cua.look(shows('Chart Type', { name: 'Finish' }));
      await cua.look(
        button('Finish', { window: 'Chart Type' }),
        press('escape', { window: 'LibreOffice Calc' }),
        press('escape'),
        press('ctrl+shift+s'),
        shows('Save', { name: 'Save' }),
      );
      await saveAsXlsx(cua, session.path('sales.xlsx'));
      return lastRows.replaceAll('\t', ',');
    },
  },
  Writer: {
    async replace(cua, session) {
      await cua.launch('lowriter', session.path('offer.odt'));
      const opened = await cua.look(shows('offer.odt', { text: 'Project overview' }));
      // Ctrl+2 sets the style Heading 2.
      await cua.look(
        press('down', { window: 'offer.odt' }),
        press('ctrl+2'),
        press('ctrl+h'),
        shows('Find and Replace', { name: 'Find:' }),
      );
      await cua.run(
        type('Acme', { window: 'Find and Replace' }),
        press('alt+p'),
        type('Müller & Co'),
        press('alt+l'),
        button('Close'),
        press('ctrl+s', { window: 'offer.odt' }),
      );
      await cua.call('invoke_menu', { ...windowIn(opened), path: ['File', 'Export As', 'Export Directly as PDF'] });
      await cua.run(shows('Export', { role: 'textfield' }), press('ctrl+a'), type('final.pdf\n'));
    },
  },
  'Evince to Calc': {
    async copy(cua, session) {
      await cua.launch('evince', session.path('report.pdf'));
      await cua.run(shows('report', { text: 'Annual' }), press('ctrl+a'), press('ctrl+c'));
      const figures = [...(await cua.clipboard()).matchAll(/^Sales in (.+): (\S+)$/gm)];
      await cua.launch('localc');
      const rows = type(figures.map(([, region, sum]) => `${region}\t${sum}\n`).join(''));
      await cua.look(
        shows('LibreOffice Calc', { name: 'File' }),
        rows,
        press('ctrl+s'),
        shows('Save', { name: 'Save' }),
      );
      await saveAsXlsx(cua, session.path('sales.xlsx'));
    },
  },
};
