// What makes a program describe its controls, by the toolkit that it is built on.
import { readFile } from 'node:fs/promises';

const AGAIN = 'Close it, and start it with the launch step of desktop_exec, or with';
/** Firefox and Chromium also load GTK, so they come first. */
const REMEDIES: [RegExp, string][] = [
  [/\/libxul\.so/, `${AGAIN} GNOME_ACCESSIBILITY=1.`],
  [/\/(resources|chrome_100_percent)\.pak/, `${AGAIN} ACCESSIBILITY_ENABLED=1 and --force-renderer-accessibility.`],
  [/\/libQt\dGui\.so/, `${AGAIN} QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1.`],
  [
    /\/libgtk-x11-2\.0\.so/,
    'Install libatk-adaptor and libgail-common, and start it with GTK_MODULES=gail:atk-bridge.',
  ],
  [/\/libgtk-[34]\.so/, `${AGAIN} NO_AT_BRIDGE and GTK_A11Y unset.`],
];
const NO_BUS = 'There is no accessibility bus: install at-spi2-core, and start the program again.';

/** Undefined for a toolkit that never describes them, such as Tk. */
export async function remedyForNoTree(processId: number, busRunning: boolean): Promise<string | undefined> {
  const loaded = await readFile(`/proc/${processId}/maps`, 'utf8').catch(() => '');
  const [, remedy] = REMEDIES.find(([library]) => library.test(loaded)) ?? [];
  return remedy && (busRunning ? remedy : NO_BUS);
}
