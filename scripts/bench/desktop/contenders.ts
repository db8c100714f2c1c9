import { join } from 'node:path';
import { Deadline } from '../../../src/core/deadline.ts';
import type { Point, Size } from '../../../src/core/geometry.ts';
import { recycle } from '../../../src/core/pictures/buffer-pool.ts';
import { pictureForModel } from '../../../src/core/pictures/fit.ts';
import type { Accessible } from '../../../src/desktop/platform/atspi/accessible.ts';
import { Registry } from '../../../src/desktop/platform/atspi/registry.ts';
import { keysymOf } from '../../../src/desktop/platform/freedesktop/keysyms.ts';
import { ImageReader } from '../../../src/desktop/platform/x11/capture/image-reader.ts';
import { XConnection } from '../../../src/desktop/platform/x11/connection.ts';
import { DESKHAND, Server } from '../client.ts';
import { installPeers } from '../peers.ts';

/** One way to do the desktop's work. What it cannot do, it leaves out. */
export interface Contender extends AsyncDisposable {
  screenshot(): Promise<Buffer | undefined>;
  click(point: Point): Promise<unknown>;
  type(text: string): Promise<unknown>;
  /** The names of the showing controls, in any form. */
  controls?(window: { hwnd: number; processId: number }): Promise<string>;
  coveredWindow?(hwnd: number): Promise<Buffer | undefined>;
}

export type Start = (env: NodeJS.ProcessEnv, screen: Size) => Promise<Contender>;

export const deskhand: Start = async (env) => {
  const server = await Server.start(DESKHAND, env);
  return {
    screenshot: async () => (await server.call('desktop_screenshot')).image,
    click: (point) => server.call('desktop_mouse', { action: 'click', ...point, space: 'desktop', confirm: true }),
    type: (text) => server.call('desktop_input', { mode: 'type', text, confirm: true }),
    controls: async ({ hwnd }) => (await server.call('desktop_snapshot', { hwnd })).first,
    coveredWindow: async (hwnd) => (await server.call('desktop_window_screenshot', { hwnd })).image,
    [Symbol.asyncDispose]: () => server.close(),
  };
};

export const computerUse: Start = async (env, screen) => {
  const modules = installPeers('desktop', { 'computer-use-mcp': '1.8.0' });
  const server = await Server.start([process.execPath, join(modules, 'computer-use-mcp/dist/main.js')], env);
  const screenshot = () => server.call('computer', { action: 'get_screenshot' });
  // It takes places in the pixels of its own pictures.
  const scale = JSON.parse((await screenshot()).first).image_width / screen.width;
  return {
    screenshot: async () => (await screenshot()).image,
    click: ({ x, y }) => server.call('computer', { action: 'left_click', coordinate: [x * scale, y * scale] }),
    type: (text) => server.call('computer', { action: 'type', text }),
    [Symbol.asyncDispose]: () => server.close(),
  };
};

export function startCuaDriver(env: NodeJS.ProcessEnv): Promise<Server> {
  const modules = installPeers('cua', { '@trycua/cua-driver': '0.37.0' });
  const quiet = { CUA_TELEMETRY_ENABLED: '0', CUA_DRIVER_RS_TELEMETRY_ENABLED: '0' };
  return Server.start([process.execPath, join(import.meta.dirname, 'cua-server.ts'), modules], { ...env, ...quiet });
}

/** The bare requests, made in this process: no MCP, no check of focus or cover, and no wait for the program. */
export const floor: Start = async (env, screen) => {
  process.env.DISPLAY = env.DISPLAY;
  const connection = await XConnection.open();
  const [xtest, keys] = await Promise.all([
    connection.extension('xtest'),
    connection.request(connection.x.GetKeyboardMapping, 8, 248),
  ]);
  const send = (type: number, detail: number, { x, y } = { x: 0, y: 0 }) =>
    xtest?.FakeInput(type, detail, 0, connection.root, x, y);
  const pixels = new ImageReader(connection, await connection.extension('shm'));
  const registry = new Registry({
    busAddress: async () => (await connection.property(connection.root, 'AT_SPI_BUS')).data.toString(),
    screenCoordinates: true,
  });
  return {
    async screenshot() {
      const bitmap = await pixels.read(connection.root, { x: 0, y: 0, ...screen });
      const { data } = await pictureForModel(bitmap);
      recycle(bitmap);
      return data;
    },
    click(point) {
      send(6, 0, point);
      for (const type of [4, 5]) send(type, 1);
      return connection.sync();
    },
    type(text) {
      for (const character of text) {
        const code = 8 + keys.findIndex(([plain]) => plain === keysymOf(character));
        for (const type of [2, 3]) send(type, code);
      }
      return connection.sync();
    },
    async controls({ processId }) {
      using deadline = new Deadline(10_000);
      const applications = await registry.applicationsOf(processId, deadline);
      const frames = await Promise.all(applications.map((application) => application.children()));
      return (await Promise.all(frames.flat().map(showingNames))).join('\n');
    },
    async [Symbol.asyncDispose]() {
      registry.close();
      pixels.close();
      connection.close();
    },
  };
};

async function showingNames(control: Accessible): Promise<string> {
  if (!(await control.states()).has('showing')) return '';
  const [name, children] = await Promise.all([
    control.text('Name'),
    control.children(),
    control.role(),
    control.extents(),
  ]);
  return [name, ...(await Promise.all(children.map(showingNames)))].join('\n');
}
