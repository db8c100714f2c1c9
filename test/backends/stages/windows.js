import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { readClipboard } from '../windows/win32.js';

export { cases } from '../windows/cases.js';

export async function startStage() {
  const children = [];
  function start(command, args) {
    const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'inherit'] });
    children.push(child);
    return child;
  }
  const startProgram = (title, ...traits) =>
    start(process.execPath, [join(import.meta.dirname, '../windows/program.js'), title, ...traits]);
  const underWine = process.env.WINEPREFIX !== undefined;
  return {
    server: {},
    shortcut: 'ctrl',
    // Wine's PrintWindow does not reach into another process.
    drawsCoveredWindows: !underWine,
    underWine,
    startProgram,
    openEditor: (path) => start('notepad.exe', [path]),
    openOther() {
      startProgram('Other program');
      return /Other program/;
    },
    readClipboard: async () => readClipboard().replaceAll('\r\n', '\n'),
    close() {
      for (const child of children) child.kill();
    },
  };
}
