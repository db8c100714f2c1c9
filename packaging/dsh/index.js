// Registers Deskhand with the harness's own MCP client, which forwards calls unchanged and never retries one.
import * as mcpClient from '@deepseek-ai/dsh-mcp-client';
import Schema from '@deepseek-ai/schemastery';
import { installPinned, isOnPath } from './install.js';

const DEFAULT_COMMAND = 'deskhand';

export const name = 'deskhand';
export const inject = ['tools'];

export const Config = Schema.object({
  serverName: Schema.string().default('deskhand'),
  command: Schema.string().default(DEFAULT_COMMAND),
  args: Schema.array(String).default(['--confirm-write']),
  autoInstall: Schema.boolean().default(true),
  toolCallTimeoutMs: Schema.number().min(1).default(120_000),
  env: Schema.dict(String).default({}),
});

export async function apply(ctx, config) {
  // The client drops inherited variables whose names look like secrets, such as the vision key, so pass ours
  // explicitly.
  const settings = Object.entries(process.env).filter(([variable]) => /^(DESKHAND|NUPHUS)_/.test(variable));
  const env = { ...Object.fromEntries(settings), ...config.env };
  const [command, ...script] = await commandLine(ctx, config);
  await ctx.plugin(mcpClient, {
    transport: 'stdio',
    serverName: config.serverName,
    command,
    args: [...script, ...config.args],
    env,
    toolCallTimeoutMs: config.toolCallTimeoutMs,
  });
}

async function commandLine(ctx, { command, autoInstall, env }) {
  if (command !== DEFAULT_COMMAND || !autoInstall || isOnPath(command, env.PATH ?? process.env.PATH)) return [command];
  try {
    return [process.execPath, await installPinned()];
  } catch (error) {
    // Throwing would stop the whole harness from starting.
    ctx.logger.error(`deskhand could not be installed: ${error.message}\nInstall it yourself, and set "command".`);
    return [command];
  }
}
