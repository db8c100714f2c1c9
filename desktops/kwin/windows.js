// A KWin script. Deskhand puts `caller` before it. A script cannot be called, so it calls Deskhand with the windows,
// and gets the next request as the reply.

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
  place(window, { rect }) {
    window.setMaximize(false, false);
    window.frameGeometry = rect;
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

function serve(request) {
  const target = windows().find((window) => hwndOf(window) === request.hwnd);
  if (target) ACTIONS[request.action](target, request);
  const scene = {
    layers: windows().map(describe).reverse(),
    focused: workspace.activeWindow ? hwndOf(workspace.activeWindow) : undefined,
  };
  const next = (json) => json && serve(JSON.parse(json));
  callDBus(caller.address, '/', 'org.deskhand.KWin', 'Answer', caller.script, JSON.stringify(scene), next);
}

serve({});
