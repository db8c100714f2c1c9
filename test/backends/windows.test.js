// What Wine cannot show of the Windows back end: it has no elevation, lock screen, compositor or foreground lock.
import assert from 'node:assert/strict';
import { beforeEach, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { bitmapOf } from '../../src/desktop/platform/windows/capture/pixels.ts';
import { system } from '../../src/desktop/platform/windows/system.ts';
import { controlOf } from '../../src/desktop/platform/windows/uia/controls.ts';
import { koffi, memory, mockLibraries } from './mock-libraries.js';
import { shell, shellFunctions } from './windows/shell.js';

const BORDER = 7;
const state = {};
const at = (hwnd) => state.windows[hwnd] ?? {};
const write = (address, ...numbers) =>
  Buffer.from(Int32Array.from(numbers).buffer).copy(memory(address, 4 * numbers.length));
const edges = ([x, y, width, height] = [0, 0, 0, 0], border = 0) => [
  x - border,
  y,
  x + width + border,
  y + height + border,
];
const writeText = (address, text = '') => memory(address, 200).write(text, 'utf16le') / 2;
const session = koffi.alloc('int', 5);
const yes = () => 1;
const no = () => 0;

mockLibraries({
  ...shellFunctions,
  CreateToolhelp32Snapshot: yes,
  // Process 6 is a child of process 5.
  Process32FirstW: (_, to) => write(to, 568, 0, 6, 0, 0, 0, 0, 0, 5),
  Process32NextW: no,
  CloseHandle: yes,
  GetProcessTimes: (process, _created, _exited, _kernel, user) => write(user, 10_000 * (state.cpuMs[process] ?? 0), 0),
  QueryFullProcessImageNameW: (process, _flags, to, length) => write(length, writeText(to, `C:\\${process}.exe`)),
  EnumChildWindows: (hwnd, each) =>
    (at(hwnd).children ?? []).map((child) => koffi.call(each, koffi.proto('int', ['intptr', 'intptr']), child, 0))
      .length,
  WTSQuerySessionInformationW(_server, _session, _kind, to) {
    write(session, 1, 0, 1, state.disconnected ? 4 : 0, state.locked ? 0 : 1);
    koffi.encode(to, 'void *', session);
    return 1;
  },
  WTSFreeMemory() {},
  OpenInputDesktop: () => Number(!state.secureDesktop),
  CloseDesktop: yes,
  RegisterWindowMessageW: () => 0xc001,
  PostMessageW: (hwnd) => Number(!at(hwnd).elevated),
  GetLastError: () => 5,
  SendMessageTimeoutW: yes,
  GetLastInputInfo: yes,
  GetTickCount: no,
  EnumDisplayMonitors: no,
  GetAsyncKeyState: no,
  SendInput(count) {
    state.sent += count;
    return count;
  },
  GetCursorPos: (to) => write(to, 0, 0),
  GetSystemMetrics: no,
  WindowFromPoint: () => state.underPointer,
  GetForegroundWindow: () => state.foreground,
  SetForegroundWindow(hwnd) {
    if (state.grants()) state.foreground = hwnd;
    return Number(state.foreground === hwnd);
  },
  AttachThreadInput(_ours, _theirs, attach) {
    state.attached = attach;
    return 1;
  },
  GetCurrentThreadId: yes,
  BringWindowToTop: yes,
  EnumWindows: (each) =>
    Object.keys(state.windows).map((hwnd) =>
      koffi.call(each, koffi.proto('int', ['intptr', 'intptr']), Number(hwnd), 0),
    ).length,
  GetAncestor: (hwnd, kind) => (kind === 3 && at(hwnd).owner) || hwnd,
  GetWindow: no,
  GetMenu: no,
  IsWindow: yes,
  IsWindowVisible: yes,
  IsWindowEnabled: yes,
  IsIconic: no,
  IsZoomed: no,
  GetWindowLongW: (hwnd, index) => (index === -16 ? (at(hwnd).style ?? 0xc00000) : (at(hwnd).extended ?? 0)),
  GetWindowTextW: (hwnd, to) => writeText(to, at(hwnd).title),
  GetClassNameW: (hwnd, to) => writeText(to, at(hwnd).className),
  GetWindowThreadProcessId: (hwnd, to) => write(to, hwnd),
  OpenProcess: (_access, _inherit, processId) => processId,
  GetWindowRect: (hwnd, to) => write(to, ...edges(at(hwnd).frame, BORDER)),
  GetClientRect: yes,
  MapWindowPoints: yes,
  DwmGetWindowAttribute: (hwnd, attribute, to) =>
    write(to, ...(attribute === 9 ? edges(at(hwnd).frame) : [at(hwnd).cloaked ?? 0])) && 0,
  SetWindowPos(hwnd, _after, x, y, width, height) {
    // The program doubles its size as it arrives on the display to the left.
    const factor = x < 0 && at(hwnd).frame[0] >= 0 ? 2 : 1;
    at(hwnd).frame = [x + BORDER, y, factor * (width - 2 * BORDER), factor * (height - BORDER)];
    return 1;
  },
});

beforeEach(() => {
  const frame = [100, 100, 400, 300];
  const windows = {
    1: { title: 'Plain', frame },
    2: { title: 'Task Manager', frame, elevated: true },
    3: { title: 'Third', frame },
  };
  Object.assign(state, {
    windows,
    foreground: 1,
    underPointer: 1,
    sent: 0,
    locked: false,
    disconnected: false,
    secureDesktop: false,
  });
});

const inputs = [
  () => system.type('a'),
  () => system.press({ modifiers: ['ctrl'], key: 'a' }),
  () => system.movePointer({ x: 1, y: 1 }),
  () => system.button('left', true, 1),
  () => system.scroll('down', 1),
];

test("a menu that another process draws counts as its window's", () => {
  state.windows[4] = { frame: [150, 150, 100, 80], style: 0, owner: 3 };
  state.underPointer = 4;
  assert.deepEqual(system.windowAt({ x: 160, y: 160 }), { processId: 3 });
  assert.deepEqual(
    system.popups().map(({ processId }) => processId),
    [3],
  );
});

test('an elevated window is named, and gets nothing', () => {
  const named = /"Task Manager" \(hwnd 2\) is elevated/;
  state.underPointer = 2;
  for (const act of [...inputs.slice(3), () => system.activate(2), () => system.place(2, { x: 0 })])
    assert.throws(act, named);
  Object.assign(state, { foreground: 2, underPointer: 1 });
  for (const act of inputs) assert.throws(act, named);
  assert.equal(state.sent, 0);
});

test('a locked, disconnected or secure desktop gives neither input nor a picture', () => {
  for (const [condition, cause] of Object.entries({
    secureDesktop: /User Account Control/,
    locked: /locked/,
    disconnected: /disconnected/,
  })) {
    state[condition] = true;
    for (const act of [...inputs, () => system.capture({}), () => system.captureWindow(1)]) assert.throws(act, cause);
  }
  assert.equal(state.sent, 0);
});

test('the foreground lock is passed with an empty event, or else by sharing the input queue for a moment', () => {
  state.grants = () => state.sent > 0;
  system.activate(3);
  assert.deepEqual([state.foreground, state.sent], [3, 1]);
  state.grants = () => state.attached;
  system.activate(1);
  assert.deepEqual([state.foreground, state.attached], [1, 0]);
});

test('cloaked windows, tool strips, overlays and the shell are not listed', () => {
  const { frame } = state.windows[1];
  Object.assign(state.windows, {
    2: { title: 'Suspended', frame, cloaked: 2 },
    3: { title: 'Strip', frame, style: 0, extended: 0x80 },
    4: { title: 'Overlay', frame, extended: 0x80020 },
    5: { title: 'Program Manager', frame, style: 0, className: 'Progman' },
    6: { title: 'Frameless', frame, style: 0 },
  });
  assert.deepEqual(
    system.windows().map(({ title }) => title),
    ['Plain', 'Frameless'],
  );
  // With no frame of any kind, it is taken for a splash screen.
  assert.deepEqual(
    system.windows().map(({ shell }) => shell),
    [undefined, true],
  );
});

test('a window is measured and placed without its invisible borders, also on a display of another scale', () => {
  system.place(1, { x: -500, y: 20 });
  assert.deepEqual(system.windows()[0].window, { x: -500, y: 20, width: 800, height: 600 });
});

test('a picture is cropped, turned to RGB, and enlarged where the program drew it small', () => {
  const surface = { width: 4, height: 2, pixels: Uint32Array.of(0x010203, 0x040506, 0, 0, 0, 0, 0, 0) };
  assert.deepEqual([...bitmapOf(surface, { x: 1, y: 0, width: 1, height: 1 }).data], [4, 5, 6, 0]);
  assert.deepEqual([...bitmapOf(surface, { x: 1, y: 1, width: 2, height: 1 }, 2).data], [1, 2, 3, 0, 4, 5, 6, 0]);
});

test("roles and states are those of a page, and a list's reused item is another control", () => {
  const line = (properties) => {
    const { role, value, states } = controlOf(properties, 0);
    return [role, value, ...states].filter(Boolean).join(' ');
  };
  assert.equal(line({ ControlType: 50030, ValueValue: 'a\rb', ValueIsReadOnly: false }), 'textbox a\nb');
  assert.equal(line({ ControlType: 50030, ValueValue: 'https://example.com/', ValueIsReadOnly: true }), 'document');
  assert.equal(line({ ControlType: 50013, SelectionItemIsSelected: true, ToggleToggleState: 1 }), 'radio checked');
  assert.equal(line({ ControlType: 50024, ExpandCollapseExpandCollapseState: 3 }), 'treeitem');
  assert.equal(line({ ControlType: 50025, IsInvokePatternAvailable: true }), 'clickable');
  const idOf = (Name) =>
    controlOf({ ControlType: 50007, SelectionItemIsSelected: false, RuntimeId: [42, 7], Name }, 0).id;
  assert.notEqual(idOf('draft.txt'), idOf('taxes.txt'));
});

test('a Store app is named by its own process, not by that of its frame', () => {
  Object.assign(state.windows[1], { className: 'ApplicationFrameWindow', children: [9] });
  state.windows[9] = { className: 'Windows.UI.Core.CoreWindow', style: 0 };
  assert.equal(system.windows()[0].processName, '9.exe');
});

test('a program is busy while it or its child uses the processor', async () => {
  state.cpuMs = {};
  assert.equal(system.isBusy(5), false);
  await setTimeout(60);
  state.cpuMs[6] = 5_000;
  assert.equal(system.isBusy(5), true);
  await setTimeout(60);
  assert.equal(system.isBusy(5), false);
});

test('applications come from the Start menu, and get a file only through "Open with"', () => {
  shell.applications = {
    'Microsoft.WindowsCalculator_8wekyb3d8bbwe!App': '计算器',
    'Microsoft.Office.EXCEL.EXE.15': 'Excel',
    '{6D809377}\\Python\\python.exe': 'Python 3.13',
    '{6D809377}\\Tool\\cleanup.bat': 'Clean up',
    'https://example.com': 'Web site',
  };
  shell.handlers = { '.csv': { 'C:\\notepad.exe': 'Notepad', 'C:\\Office\\EXCEL.EXE': 'Excel' } };
  const [calculator, excel, python, ...rest] = system.applications();
  assert.deepEqual([calculator.name, calculator.otherNames, rest], ['计算器', ['Calculator'], []]);
  system.launch({ application: calculator.id });
  system.launch({ application: excel.id, path: 'C:\\a.csv' });
  assert.throws(() => system.launch({ application: python.id, path: 'C:\\a.csv' }), /only "Notepad", "Excel"/);
  assert.throws(() => system.launch({ application: 'C:\\other.exe' }), /no longer installed/);
  assert.deepEqual(shell.started, [
    ['shell:AppsFolder\\Microsoft.WindowsCalculator_8wekyb3d8bbwe!App'],
    ['C:\\Office\\EXCEL.EXE', 'C:\\a.csv'],
  ]);
});
