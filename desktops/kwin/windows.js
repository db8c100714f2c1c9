// A KWin script. Deskhand puts `request` before it. It carries out the request's action, and answers with the windows.

const hwndOf = (window) => Number.parseInt(String(window.internalId).slice(1, 8), 16);
const rectOf = ({ x, y, width, height }) => ({
  x: Math.round(x),
  y: Math.round(y),
  width: Math.round(width),
  height: Math.round(height),
});

const ACTIONS = {
  activate(window) {
    window.minimized = false;
    workspace.activeWindow = window;
  },
  close: (window) => window.closeWindow(),
  maximize(window) {
    ACTIONS.activate(window);
    window.setMaximize(true, true);
  },
  minimize(window) {
    window.minimized = true;
  },
  restore(window) {
    if (!window.minimized) window.setMaximize(false, false);
    ACTIONS.activate(window);
  },
  place(window) {
    window.setMaximize(false, false);
    window.frameGeometry = request.rect;
  },
};

function isShowing(window) {
  const isHere = (list, current) => list.length === 0 || list.includes(current);
  return (
    !window.minimized &&
    !window.hidden &&
    isHere(window.desktops, workspace.currentDesktop) &&
    isHere(window.activities, workspace.currentActivity)
  );
}

function describe(window) {
  const frame = rectOf(window.frameGeometry);
  if (window.popupWindow || !window.managed || window.pid <= 0) {
    const kind = window.tooltip ? 'tooltip' : window.pid > 0 ? 'popup' : 'opaque';
    return { kind, rect: frame, processId: window.pid };
  }
  const area = rectOf(workspace.clientArea(KWin.MaximizeArea, window));
  return {
    hwnd: hwndOf(window),
    title: window.captionNormal || window.caption,
    visible: isShowing(window),
    minimized: window.minimized,
    maximized: frame.width === area.width && frame.height === area.height,
    window: frame,
    client: rectOf(window.clientGeometry),
    surface: rectOf(window.bufferGeometry),
    processId: window.pid,
    className: window.resourceClass,
    ownerHwnd: window.transientFor ? hwndOf(window.transientFor) : undefined,
    dialog: window.dialog,
    modal: window.modal,
    shell: window.specialWindow,
  };
}

const windows = () => workspace.stackingOrder.filter((window) => !window.deleted && !window.outline);
const target = windows().find((window) => hwndOf(window) === request.hwnd);
if (target) ACTIONS[request.action](target);
const scene = {
  layers: windows().map(describe).reverse(),
  focused: workspace.activeWindow ? hwndOf(workspace.activeWindow) : undefined,
};
callDBus(request.from, '/', 'org.deskhand.KWin', 'Answer', request.name, JSON.stringify(scene));
