import { startDisplay } from '../../harness/display.js';

export async function startStage() {
  const display = await startDisplay({ size: '1280x800' });
  return {
    server: { env: display.env },
    shortcut: 'ctrl',
    openEditor: (path) => display.start('mousepad', ['--disable-server', path]),
    openOther() {
      display.start('galculator');
      return /galculator/;
    },
    readClipboard: () => display.run('xclip', '-o', '-selection', 'clipboard').catch(() => ''),
    close: display.close,
  };
}
