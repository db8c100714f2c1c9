// Any program of the session can call this, so it offers nothing that sends input, reads pixels or runs code.
import Clutter from 'gi://Clutter';
import Gio from 'gi://Gio';
import Meta from 'gi://Meta';
import { getKeyboardManager } from 'resource:///org/gnome/shell/misc/keyboardManager.js';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';
import { getInputSourceManager } from 'resource:///org/gnome/shell/ui/status/keyboard.js';

const INTERFACE = `<node><interface name="org.deskhand.Windows">
  <method name="Scene"><arg type="s" direction="out"/></method>
  <method name="CoversPoint"><arg type="i" direction="in"/><arg type="i" direction="in"/><arg type="b" direction="out"/></method>
  <method name="KeyboardState"><arg type="s" direction="out"/></method>
  <method name="Command"><arg type="u" direction="in"/><arg type="s" direction="in"/></method>
</interface></node>`;

const { DROPDOWN_MENU, POPUP_MENU, MENU, COMBO, OVERRIDE_OTHER, TOOLTIP, DND } = Meta.WindowType;
const { DIALOG, MODAL_DIALOG, DESKTOP, DOCK, SPLASHSCREEN } = Meta.WindowType;
/** GNOME 49 dropped the argument of `maximize`, and renamed the test. */
const BOTH_WAYS = Meta.Window.prototype.is_maximized ? [] : [Meta.MaximizeFlags.BOTH];
const isMaximized = (window) => window.maximized_horizontally && window.maximized_vertically;
const rectOf = ({ x, y, width, height }) => ({ x, y, width, height });

const ACTIONS = {
  activate: (window) => Main.activateWindow(window),
  close: (window) => window.delete(global.display.get_current_time_roundtrip()),
  maximize(window) {
    Main.activateWindow(window);
    window.maximize(...BOTH_WAYS);
  },
  minimize: (window) => window.minimize(),
  restore(window) {
    if (!window.minimized) window.unmaximize(...BOTH_WAYS);
    Main.activateWindow(window);
  },
  place(window, { rect: { x, y, width, height } }) {
    if (isMaximized(window)) window.unmaximize(...BOTH_WAYS);
    window.move_frame(true, x, y);
    window.move_resize_frame(true, x, y, width, height);
  },
};

/** Front to back. */
function windows() {
  const all = global.get_window_actors().filter((actor) => !actor.is_destroyed());
  return global.display.sort_windows_by_stacking(all.map((actor) => actor.meta_window)).reverse();
}

function describe(window) {
  const type = window.get_window_type();
  const frame = window.get_frame_rect();
  const processId = Math.max(0, window.get_pid());
  if (type === DND || frame.width === 0) return [];
  if ([DROPDOWN_MENU, POPUP_MENU, MENU, COMBO, OVERRIDE_OTHER, TOOLTIP].includes(type)) {
    const kind = type === TOOLTIP ? 'tooltip' : 'popup';
    return { kind, rect: rectOf(frame), surface: rectOf(window.get_buffer_rect()), processId };
  }
  return {
    hwnd: window.get_stable_sequence(),
    title: window.get_title() ?? '',
    visible: !window.is_hidden(),
    minimized: window.minimized,
    maximized: isMaximized(window),
    window: rectOf(frame),
    client: rectOf(window.decorated ? window.frame_rect_to_client_rect(frame) : frame),
    surface: rectOf(window.get_buffer_rect()),
    processId,
    className: window.get_wm_class() ?? '',
    ownerHwnd: window.get_transient_for()?.get_stable_sequence(),
    dialog: type === DIALOG,
    modal: type === MODAL_DIALOG,
    shell: [DESKTOP, DOCK, SPLASHSCREEN].includes(type),
  };
}

export default class {
  #exported;

  enable() {
    this.#exported = Gio.DBusExportedObject.wrapJSObject(INTERFACE, this);
    this.#exported.export(Gio.DBus.session, '/org/deskhand/Windows');
  }

  disable() {
    this.#exported.unexport();
    this.#exported = undefined;
  }

  Scene() {
    const holdsInput = Main.modalCount > 0 || Main.overview.visible;
    const cover = holdsInput ? [{ kind: 'opaque', rect: rectOf(global.stage), processId: 0 }] : [];
    return JSON.stringify({
      layers: [...cover, ...windows().flatMap(describe)],
      focused: holdsInput ? undefined : global.display.focus_window?.get_stable_sequence(),
    });
  }

  /** Whether a click there would go to the Shell: its top bar, a banner, or another extension's dock. */
  CoversPoint(x, y) {
    let actor = global.stage.get_actor_at_pos(Clutter.PickMode.REACTIVE, x, y);
    while (actor && !(actor instanceof Meta.WindowActor)) actor = actor.get_parent();
    return !actor;
  }

  /** Caps Lock, and the layout in use. Under an input method neither is told. */
  KeyboardState() {
    if (getInputSourceManager().currentSource?.type !== 'xkb') return '{}';
    const isLocked = Clutter.get_default_backend().get_default_seat().get_keymap().get_caps_lock_state();
    const locked = isLocked ? Clutter.ModifierType.LOCK_MASK : 0;
    return JSON.stringify({ locked, group: getKeyboardManager().currentLayout?.groupIndex });
  }

  Command(hwnd, json) {
    const command = JSON.parse(json);
    const window = windows().find((each) => each.get_stable_sequence() === hwnd);
    if (window && Object.hasOwn(ACTIONS, command.action)) ACTIONS[command.action](window, command);
  }
}
