// node cua-server.ts NODE_MODULES: cua-driver, a library, behind as little MCP as the benchmark's client needs.
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const { CuaDriver } = await import(pathToFileURL(join(process.argv[2] ?? '', '@trycua/cua-driver/dist/index.js')).href);
const driver = CuaDriver.create(undefined);

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  // `rawJson` is a tool's result as MCP has it.
  const result =
    method === 'tools/call' ? (await driver.callTool(params.name, JSON.stringify(params.arguments))).rawJson : '{}';
  if (id !== undefined) console.log(`{"jsonrpc":"2.0","id":${id},"result":${result}}`);
}
process.exit();
