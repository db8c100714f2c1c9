import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { DeskhandError } from '../../../../core/error.ts';
import type { Rect } from '../../../../core/geometry.ts';
import { SUPPORTED } from '../../capability.ts';
import { type Compositor, runtimeFolder } from '../compositor.ts';
import type { Scene, Shell, ShellWindow, WindowCommand } from './shell.ts';

const MAGIC = Buffer.from('i3-ipc');
const HEADER_BYTES = MAGIC.length + 8;
const [RUN_COMMAND, GET_TREE] = [0, 4];
const ANSWER_MS = 10_000;

interface Container {
  id: number;
  name: string | null;
  rect: Rect;
  /** Relative to `rect`. */
  window_rect: Rect;
  deco_rect: Rect;
  layout: string;
  nodes: Container[];
  floating_nodes: Container[];
  focused: boolean;
  visible?: boolean;
  fullscreen_mode?: number;
  pid?: number;
  shell?: string;
  app_id?: string | null;
  window_properties?: { class?: string };
}

/** MCP clients strip SWAYSOCK, so the socket is found by the compositor's process. */
export function swaySocket({ wire }: Compositor): string | undefined {
  const path = join(runtimeFolder(), `sway-ipc.${process.getuid?.()}.${wire.socket.peerProcess}.sock`);
  return [path, process.env.SWAYSOCK].find((each) => each && existsSync(each));
}

/** Windows through sway's IPC. To minimize is to move to the scratchpad, and to maximize is to make fullscreen. */
export class Sway implements Shell {
  readonly capabilities = { listAll: SUPPORTED, setBounds: SUPPORTED, setState: SUPPORTED };
  readonly hidesOverlays = true;
  readonly hidesPopups = true;
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  async scene(): Promise<Scene> {
    const tree = await this.#ask<Container>(GET_TREE, '');
    const views = viewsIn(tree, { minimized: false, stacked: false });
    const rank = ({ window }: View) => Number(window.visible) + Number(window.visible && window.maximized);
    views.sort((a, b) => rank(b) - rank(a));
    // If not even a workspace has the focus, a launcher or the lock screen has it.
    const cover = hasFocus(tree) ? [] : [{ kind: 'opaque', rect: tree.rect, processId: 0 } as const];
    return {
      layers: [...cover, ...views.map(({ window }) => window)],
      focused: views.find(({ focused }) => focused)?.window.hwnd,
    };
  }

  async command(hwnd: number, command: WindowCommand): Promise<void> {
    const results = await this.#ask<{ error?: string }[]>(RUN_COMMAND, `[con_id=${hwnd}] ${wordsFor(command)}`);
    const error = results.find((result) => result.error)?.error;
    if (error) throw new DeskhandError('failed', `sway refused: ${error}`);
  }

  async #ask<T>(type: number, text: string): Promise<T> {
    const socket = connect(this.#path);
    socket.setTimeout(ANSWER_MS, () => socket.destroy(new DeskhandError('timeout', 'sway does not answer.')));
    socket.write(Buffer.concat([MAGIC, Buffer.from(Uint32Array.of(text.length, type).buffer), Buffer.from(text)]));
    let reply = Buffer.alloc(0);
    for await (const chunk of socket) {
      reply = Buffer.concat([reply, chunk]);
      if (reply.length >= HEADER_BYTES && reply.length >= HEADER_BYTES + reply.readUInt32LE(MAGIC.length))
        return JSON.parse(reply.toString('utf8', HEADER_BYTES));
    }
    throw new DeskhandError('unavailable', 'sway has gone away.');
  }
}

function wordsFor(command: WindowCommand): string {
  if (command.action !== 'place') {
    return {
      activate: 'focus',
      close: 'kill',
      maximize: 'focus, fullscreen enable',
      minimize: 'move scratchpad',
      restore: 'focus, fullscreen disable',
    }[command.action];
  }
  const { x, y, width, height } = command.rect;
  return `floating enable, resize set ${width} px ${height} px, move absolute position ${x} px ${y} px`;
}

function hasFocus({ focused, nodes, floating_nodes }: Container): boolean {
  return focused || [...nodes, ...floating_nodes].some(hasFocus);
}

interface View {
  window: ShellWindow;
  focused: boolean;
}

/** Front to back: floating windows lie over tiled ones, and the last of them on top. */
function viewsIn(container: Container, { minimized, stacked }: { minimized: boolean; stacked: boolean }): View[] {
  const { id, name, rect, window_rect, deco_rect, pid, focused } = container;
  if (pid === undefined) {
    const inside = {
      minimized: minimized || name === '__i3_scratch',
      stacked: /tabbed|stacked/.test(container.layout),
    };
    return [
      ...container.floating_nodes.toReversed().flatMap((child) => viewsIn(child, { ...inside, stacked: false })),
      ...container.nodes.flatMap((child) => viewsIn(child, inside)),
    ];
  }
  // `rect` starts below the title bar. Tabs are not a part of any one window.
  const title = stacked ? 0 : deco_rect.height;
  const window = {
    hwnd: id,
    title: name ?? '',
    visible: container.visible ?? false,
    minimized,
    maximized: Boolean(container.fullscreen_mode),
    window: { x: rect.x, y: rect.y - title, width: rect.width, height: rect.height + title },
    client: { ...window_rect, x: rect.x + window_rect.x, y: rect.y + window_rect.y },
    processId: pid,
    className: container.app_id ?? container.window_properties?.class ?? '',
    xwayland: container.shell === 'xwayland',
  };
  return [{ window, focused }];
}
