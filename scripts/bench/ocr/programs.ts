// Pictures of real programs' windows, with their labels from the accessibility tree.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../../test/harness/client.js';
import { startDisplay } from '../../../test/harness/display.js';
import { DESKHAND, Server } from '../client.ts';
import type { Screen } from './score.ts';

/** The command, the title of its window, and where that goes on a 1080p screen. */
type Program = [command: string[], title: string, x: number, y: number];

export interface Desk {
  theme: string;
  font: string;
  programs: Program[];
  /** A gettext language, and Tesseract's name for it. */
  language?: [string, string];
}

const chooser = (folder: string) => ['zenity', '--file-selection', '--title=Choose', `--filename=${folder}/`];
const CALCULATOR: Program = [['galculator'], 'galculator', 1160, 40];
const EDITOR: Program = [['mousepad', '--disable-server'], 'Mousepad', 1260, 520];
const PREFERENCES: Program = [['mousepad', '--preferences'], 'Preferences', 1200, 440];
const FILE_SETTINGS: Program = [['thunar-settings'], '[Mm]anager|менеджер', 400, 100];
const GALLERY: Program = [['gtk3-widget-factory'], 'widget-factory', 20, 20];

export const DESKS: Desk[] = [
  {
    theme: 'Adwaita',
    font: 'DejaVu Sans 10',
    programs: [[chooser('/usr/share'), 'Choose', 20, 40], CALCULATOR, EDITOR],
  },
  { theme: 'Adwaita:dark', font: 'Liberation Sans 10', programs: [GALLERY] },
  {
    theme: 'Adwaita:dark',
    font: 'Noto Sans CJK SC 9',
    programs: [
      [chooser('/etc'), 'Choose', 20, 40],
      [['featherpad'], 'Untitled', 1200, 40],
    ],
  },
  {
    theme: 'HighContrast',
    font: 'Liberation Sans 9',
    programs: [[['gtk3-demo'], 'Application Class', 20, 40], CALCULATOR, PREFERENCES],
  },
  { theme: 'Adwaita', font: 'Lato 10', programs: [FILE_SETTINGS], language: ['de', 'deu'] },
  { theme: 'Adwaita:dark', font: 'PT Sans 10', programs: [FILE_SETTINGS], language: ['ru', 'rus'] },
];

export const TUNING_DESKS: Desk[] = [
  { theme: 'Adwaita', font: 'Clear Sans 10', programs: [GALLERY] },
  {
    theme: 'Adwaita:dark',
    font: 'Go 10',
    programs: [[chooser('/usr/lib'), 'Choose', 20, 40], CALCULATOR, PREFERENCES],
  },
  {
    theme: 'Adwaita',
    font: 'Liberation Sans 11',
    programs: [[chooser('/var'), 'Choose', 20, 40], CALCULATOR],
    language: ['fr', 'fra'],
  },
];

function configure(home: string, font: string): void {
  const files = {
    'gtk-3.0/settings.ini': `[Settings]\ngtk-font-name=${font}\ngtk-enable-animations=0\ngtk-cursor-blink=0\n`,
    // Its scientific keypad.
    'galculator/galculator.conf': '[general]\nmode=1\n',
  };
  for (const [name, text] of Object.entries(files)) {
    const path = join(home, '.config', name);
    mkdirSync(join(path, '..'), { recursive: true });
    writeFileSync(path, text);
  }
}

/** A screen of 1920 × 1080 times `scale`, with the programs scaled likewise. */
export async function shootDesk({ theme, font, programs, language }: Desk, scale: number): Promise<Screen> {
  await using display = await startDisplay({ size: `${1920 * scale}x${1080 * scale}` });
  configure(display.env.HOME, font);
  const env = {
    GTK_THEME: theme,
    GDK_SCALE: scale,
    QT_SCALE_FACTOR: scale,
    QT_LINUX_ACCESSIBILITY_ALWAYS_ON: 1,
    ...(language && { LANG: 'en_US.UTF-8', LANGUAGE: language[0] }),
  };
  for (const [[command = '', ...args], title, x, y] of programs) {
    const { hwnd } = await display.open(command, args, title, { env });
    // A file chooser would open over its neighbours.
    if (command === 'zenity')
      await display.run('xdotool', 'windowsize', String(hwnd), String(1100 * scale), String(900 * scale));
    await display.run('xdotool', 'windowmove', String(hwnd), String(x * scale), String(y * scale));
  }
  await display.run('xdotool', 'mousemove', '0', '0');
  await using server = await Server.start(DESKHAND, display.env);
  const path = join(server.folder, 'screen.png');
  let last = '';
  // The programs have settled when their labels stay where they are.
  const settled = async () => {
    const before = last;
    last = await display.run('/usr/bin/python3', join(import.meta.dirname, 'labels.py'), String(scale));
    return last === before;
  };
  await until(settled, 'the programs to settle', 120_000);
  await server.call('desktop_screenshot', { path, confirm: true });
  return { png: readFileSync(path), labels: JSON.parse(last), language: language?.[1] };
}
