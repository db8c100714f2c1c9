// A Win32 program with a few standard controls, which prints each input message that it gets.
// Usage: program.js TITLE [slow] [notepad] [modal] [cloaked] [lists] [broken].
// WM_APP hangs it for wParam milliseconds, and WM_APP + 1 makes it raise an event.
import { writeSync } from 'node:fs';
import { koffi, win32 } from './win32.js';

const [title, ...traits] = process.argv.slice(2);
const WS = { OVERLAPPEDWINDOW: 0xcf0000, VISIBLE: 0x10000000, CONTROL: 0x50010000 };
const MESSAGES = {
  256: 'keydown',
  258: 'char',
  513: 'leftdown',
  514: 'leftup',
  515: 'leftdouble',
  516: 'rightdown',
  519: 'middledown',
  522: 'wheel',
  526: 'hwheel',
};
const WM_APP = 0x8000;
const EVENT_OBJECT_VALUECHANGE = 0x800e;

win32.SetProcessDpiAwarenessContext(-4);
const className = traits.includes('notepad') ? 'Notepad' : 'DeskhandTest';
const WM_SETFOCUS = 7;
let notes = 0;
const procedure = koffi.register(
  (hwnd, message, wParam, lParam) => {
    if (message === WM_SETFOCUS && hwnd === win32.GetParent(notes)) win32.SetFocus(notes);
    return win32.DefWindowProcW(hwnd, message, wParam, lParam);
  },
  koffi.pointer(koffi.proto('intptr Procedure(intptr, uint, intptr, intptr)')),
);
win32.RegisterClassW({ style: 8, procedure, background: 6, name: className });
const window = win32.CreateWindowExW(0, className, title, WS.OVERLAPPEDWINDOW, 60, 60, 420, 320, 0, 0, 0, 0);
const add = (kind, text, style, y) =>
  win32.CreateWindowExW(0, kind, text, WS.CONTROL | style, 10, y, 200, 24, window, 0, 0, 0);

let editClass = 'Edit';
if (traits.includes('notepad')) {
  const edit = Buffer.alloc(koffi.sizeof('WNDCLASSW'));
  win32.GetClassInfoW(0, 'Edit', edit);
  editClass = 'RichEditD2DPT';
  win32.RegisterClassW({
    ...koffi.decode(edit.fill(0, koffi.offsetof('WNDCLASSW', 'menu')), 'WNDCLASSW'),
    style: 0,
    name: editClass,
  });
}
const [MULTILINE_AND_SCROLLING, PASSWORD, CHECKBOX, DISABLED] = [0xc4, 0x20, 3, 0x8000000];
add('Static', 'Notes', 0, 10);
notes = add(editClass, '', MULTILINE_AND_SCROLLING, 40);
add('Edit', 'hunter2', PASSWORD, 70);
add('Button', 'Remember me', CHECKBOX, 100);
add('Button', 'Pay', DISABLED, 130);
add('Static', 'City', 0, 160);
add('Edit', 'Zürich', 0, 190);

if (traits.includes('lists')) {
  const [CB_ADDSTRING, LB_ADDSTRING, SBM_SETRANGE, DROP_DOWN_LIST, NO_INTEGRAL_HEIGHT] = [0x143, 0x180, 0xe2, 3, 0x100];
  const addBeside = (kind, text, style, y) =>
    win32.CreateWindowExW(0, kind, text, WS.CONTROL | style, 220, y, 170, 20, window, 0, 0, 0);
  const lists = [
    ['Size', 'ComboBox', 'Small', 'Large'],
    ['Menu', 'ListBox', 'Open', 'Quit'],
    ['Prices', 'ListBox', 'Fruit\tPrice', 'Pear\t', 'Fig\t3'],
    ['Sheet', 'ListBox', '2\t4=A1*2'],
    ['Volume', 'ScrollBar'],
  ];
  for (const [index, [label, kind, ...items]] of lists.entries()) {
    addBeside('Static', label, 0, 48 * index);
    const [style, message] = { ComboBox: [DROP_DOWN_LIST, CB_ADDSTRING], ListBox: [NO_INTEGRAL_HEIGHT, LB_ADDSTRING] }[
      kind
    ] ?? [0];
    const control = addBeside(kind, '', style, 48 * index + 22);
    for (const item of items) win32.SendMessageW(control, message, 0, Buffer.from(`${item}\0`, 'utf16le'));
    if (kind === 'ScrollBar') win32.SendMessageW(control, SBM_SETRANGE, 0, 100n);
  }
  add('Button', 'Send', 0, 220);
}
if (traits.includes('broken')) {
  add('Static', 'Broken', 0, 220);
  add('Button', 'Inside', 0, 245);
}
if (traits.includes('cloaked')) {
  const DWMWA_CLOAK = 13;
  koffi.load('dwmapi.dll').func('int DwmSetWindowAttribute(intptr, uint, int *, uint)')(window, DWMWA_CLOAK, [1], 4);
}
// The first call may be overruled by how the process was started.
win32.ShowWindow(window, 5);
win32.ShowWindow(window, 5);
win32.SetFocus(notes);
if (traits.includes('modal')) {
  win32.EnableWindow(window, 0);
  win32.CreateWindowExW(
    0,
    className,
    `${title} asks`,
    WS.OVERLAPPEDWINDOW | WS.VISIBLE,
    90,
    90,
    300,
    150,
    window,
    0,
    0,
    0,
  );
}
writeSync(1, `${JSON.stringify({ name: 'ready' })}\n`);

for (const message = {}; win32.GetMessageW(message, 0, 0, 0) > 0; ) {
  const name = MESSAGES[message.message];
  if (message.message === WM_APP) win32.Sleep(message.wParam);
  if (message.message === WM_APP + 1) win32.NotifyWinEvent(EVENT_OBJECT_VALUECHANGE, window, 0, 0);
  if (name === 'char' && traits.includes('slow')) win32.Sleep(20);
  if (name) {
    const { wParam, lParam, x, y } = message;
    const [shift, ctrl] = [0x10, 0x11].map((key) => win32.GetKeyState(key) < 0);
    writeSync(1, `${JSON.stringify({ name, wParam: Number(wParam), lParam: Number(lParam), x, y, shift, ctrl })}\n`);
  }
  win32.TranslateMessage(message);
  win32.DispatchMessageW(message);
}
