import { DESKTOP, startSession } from '../../wayland/session.js';

export async function startStage() {
  const session = await startSession();
  // Or a second Mousepad would offer to restore the first one's document.
  await session.run('gsettings', 'set', 'org.xfce.mousepad.preferences.file', 'session-restore', 'never');
  // On GNOME, wl-paste would have to take the focus.
  const paste = DESKTOP === 'gnome' ? ['xclip', '-o', '-selection', 'clipboard'] : ['wl-paste', '-n', '-t', 'text'];
  return {
    server: { env: session.env, home: await session.consentedHome() },
    shortcut: 'ctrl',
    drawsCoveredWindows: false,
    tellsPointer: false,
    // KWin shares the screen only with OpenGL, which needs a graphics device.
    givesPictures: DESKTOP !== 'plasma',
    openEditor: (path) => session.start('mousepad', ['--disable-server', path]),
    openOther() {
      session.start('galculator');
      return /galculator/;
    },
    readClipboard: () => session.run(...paste).catch(() => ''),
    close: session.close,
  };
}
