import { cpSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { scratch, startServer } from '../../harness/client.js';
import { startDisplay } from '../../harness/display.js';
import { copyOfTemplate, run, writeFiles } from '../harness/service.js';

const LOCALES = { en: 'en_US.UTF-8', de: 'de_DE.UTF-8' };

/** Each program's command, and a regular expression for its main window's title. */
const PROGRAMS = {
  calc: [['localc'], 'LibreOffice Calc|Text Import|Textimport'],
  writer: [['lowriter'], 'LibreOffice Writer'],
  gimp: [['gimp'], ' – GIMP$|^GNU Image Manipulation Program$'],
  thunar: [['thunar'], ' - Thunar$'],
  sqlitebrowser: [['sqlitebrowser'], '^DB Browser for SQLite'],
  evince: [['evince'], '\\.pdf|^Recent Documents$'],
  terminal: [['xfce4-terminal', '--disable-server'], '^Terminal'],
};

const FAR_FUTURE = 4_000_000_000;
const OFFICE_SETTINGS = [
  ['Office.Common/Misc', 'FirstRun', false],
  ['Office.Common/Misc', 'ShowTipOfTheDay', false],
  ['Setup/Office', 'ooSetupInstCompleted', true],
  ['Setup/Product', 'ooSetupLastVersion', '99.9'],
  ['Setup/Product', 'LastTimeDonateShown', FAR_FUTURE],
  ['Setup/Product', 'LastTimeGetInvolvedShown', FAR_FUTURE],
].map(
  ([path, name, value]) =>
    `<item oor:path="/org.openoffice.${path}"><prop oor:name="${name}" oor:op="fuse"><value>${value}</value></prop></item>`,
);

/** Only what a first run would show or fetch is turned off. All else is each program's default. */
const SETTINGS = {
  '.config/libreoffice/4/user/registrymodifications.xcu': `<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">${OFFICE_SETTINGS.join('\n')}</oor:items>`,
  '.config/GIMP/2.10/gimprc': '(check-updates no)\n',
  '.config/sqlitebrowser/sqlitebrowser.conf': '[checkversion]\nenabled=false\n',
  '.bashrc': "PS1='$ '\n",
};

/** A home folder in which LibreOffice and GIMP have been through their slow first start. */
async function makeHome() {
  const versions = await run('dpkg-query', ['-W', 'libreoffice-core', 'gimp']);
  const home = await copyOfTemplate('home', [versions], async (HOME) => {
    await run('soffice', ['--headless', '--terminate_after_init'], { env: { HOME } });
    await run('gimp', ['--no-interface', '--batch', '(gimp-quit 0)'], { env: { HOME } });
  });
  writeFiles(home, SETTINGS);
  return home;
}

/** Has the session bus fail to start the accessibility bus, as on a system without it. */
async function removeAccessibilityBus(display) {
  writeFiles(display.env.XDG_RUNTIME_DIR, {
    'dbus-1/services/org.a11y.Bus.service': '[D-BUS Service]\nName=org.a11y.Bus\nExec=/bin/false\n',
  });
  const bus = ['--session', '--print-reply', '--dest=org.freedesktop.DBus', '/'];
  await display.run('dbus-send', ...bus, 'org.freedesktop.DBus.ReloadConfig');
}

/**
 * A display (see test/harness/display.js) with a fresh home for the desktop programs. `folder` is its `Documents`,
 * which starts with `files`. `language` is `en` or `de`.
 */
export async function startSession({ accessibility = true, language = 'en', files = {}, ...options } = {}) {
  const home = await makeHome();
  const display = await startDisplay(options);
  cpSync(home, display.env.HOME, { recursive: true, preserveTimestamps: true });
  Object.assign(display.env, { LANG: LOCALES[language], SHELL: '/bin/bash', XDG_CURRENT_DESKTOP: 'XFCE' });
  if (!accessibility) await removeAccessibilityBus(display);
  const folder = join(display.env.HOME, 'Documents');
  mkdirSync(folder);
  writeFiles(folder, files);

  return {
    ...display,
    folder,
    path: (name) => join(folder, name),
    /** Deskhand on this desktop, allowed into `folder`. */
    startServer: ({ args = [], env, ...more } = {}) =>
      startServer({ args: ['--allow-path', folder, ...args], env: { ...display.env, ...env }, cwd: folder, ...more }),
    /** Starts one of PROGRAMS in `folder`, for a job that begins with it open. Gives `{ child, hwnd }`. */
    openProgram(name, ...args) {
      const [command, title] = PROGRAMS[name];
      const env = accessibility ? { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1' } : {};
      return display.open('env', ['--chdir', folder, ...command, ...args], title, { env });
    },
  };
}

/** The text of a `.fodt` file with these `{ style, text }` paragraphs, to `convert` into a job's input. */
export function writerDocument(paragraphs) {
  const spaces = ['office', 'text', 'style'].map(
    (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  );
  const id = (style) => style.replaceAll(' ', '_20_');
  const styles = [...new Set(paragraphs.map(({ style }) => style))].map(
    (style) => `<style:style style:name="${id(style)}" style:display-name="${style}" style:family="paragraph"/>`,
  );
  const body = paragraphs.map(
    ({ style, text }) =>
      `<text:p text:style-name="${id(style)}">${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text:p>`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${spaces.join(' ')} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles>${styles.join('')}</office:styles>
<office:body><office:text>${body.join('')}</office:text></office:body></office:document>`;
}

/** Has LibreOffice convert `source` into a temporary folder, to make a job's input: `convert(path, 'pdf')`. */
export async function convert(source, extension) {
  const folder = scratch();
  const args = ['--headless', '--convert-to', extension, '--outdir', folder, source];
  await run('soffice', args, { env: { HOME: await makeHome() } });
  return join(folder, basename(source).replace(/[^.]*$/, extension));
}
