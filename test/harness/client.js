import assert from 'node:assert/strict';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema, ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

/** The server under test. DESKHAND_TEST_COMMAND points the whole suite at an executable instead. */
export const COMMAND = process.env.DESKHAND_TEST_COMMAND
  ? [process.env.DESKHAND_TEST_COMMAND]
  : [process.execPath, resolve(import.meta.dirname, '../../dist/deskhand.cjs')];

let scratchRoot;

/** A new empty folder that is removed when the test process ends. */
export function scratch() {
  if (!scratchRoot) {
    scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), 'dh-test-')));
    process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true, maxRetries: 5 }));
  }
  return mkdtempSync(join(scratchRoot, 'd'));
}

/**
 * Starts a server behind a real MCP client, with the stripped environment that clients give.
 * `ok` and `fails` pass confirm:true; `call` sends exactly what it is given.
 */
export async function startServer({
  args = [],
  env = {},
  home = scratch(),
  cwd = '/',
  roots,
  elicit,
  command = COMMAND,
} = {}) {
  const transport = new StdioClientTransport({
    command: command[0],
    args: [...command.slice(1), ...args],
    env: { DESKHAND_HOME: home, ...env },
    cwd,
    stderr: 'pipe',
  });
  let stderr = '';
  transport.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  const capabilities = { ...(roots && { roots: { listChanged: true } }), ...(elicit && { elicitation: {} }) };
  const client = new Client({ name: 'test', version: '1' }, { capabilities });
  if (roots) {
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: roots.map((path) => ({ uri: pathToFileURL(path).href })),
    }));
  }
  if (elicit) client.setRequestHandler(ElicitRequestSchema, ({ params }) => elicit(params));
  await client.connect(transport).catch((error) => assert.fail(`${error.message}\n${stderr}`));

  async function call(name, args = {}, options = undefined) {
    const { content, isError = false } = await client.callTool({ name, arguments: args }, undefined, options);
    const texts = content.filter((block) => block.type === 'text').map((block) => block.text);
    return {
      isError,
      content,
      /** The first text block, the later ones, and all of them. */
      text: texts[0] ?? '',
      notices: texts.slice(1).join('\n'),
      all: texts.join('\n'),
      image: content.find((block) => block.type === 'image'),
      get json() {
        return JSON.parse(texts[0]);
      },
    };
  }

  return {
    client,
    home,
    pid: transport.pid,
    stderr: () => stderr,
    call,
    async ok(name, args = {}) {
      const result = await call(name, { confirm: true, ...args });
      assert.equal(result.isError, false, `${name} failed: ${result.all}`);
      return result;
    },
    async fails(name, args, pattern) {
      const result = await call(name, { confirm: true, ...args });
      assert.equal(result.isError, true, `${name} should have failed: ${result.all}`);
      assert.match(result.all, pattern);
      return result;
    },
    close: () => client.close(),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

/** The ref on the first snapshot line that matches: `refOf(text, '[button] "Save"')`. */
export function refOf(snapshot, wanted) {
  const matches = (line) => (typeof wanted === 'string' ? line.includes(wanted) : wanted.test(line));
  const line = snapshot.split('\n').find((each) => /@\d+/.test(each) && matches(each));
  assert.ok(line, `no line with a ref matches ${wanted} in:\n${snapshot}`);
  return /@\d+/.exec(line)[0];
}

/** Polls until `probe` gives something truthy, for outcomes that lie outside the server. */
export async function until(probe, what = String(probe), ms = 20_000) {
  const end = Date.now() + ms;
  for (;;) {
    const value = await probe();
    if (value) return value;
    assert.ok(Date.now() < end, `timed out waiting for ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}
