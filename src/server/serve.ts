import { setTimeout as delay } from 'node:timers/promises';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Settings } from '../core/settings/settings.ts';
import { Dispatcher } from './dispatcher.ts';
import { mcpServer } from './mcp.ts';
import { Session } from './session.ts';
import { LineTransport } from './transport.ts';

/** Clients allow 2 s between asking the server to end and killing it. */
const STOP_MS = 1900;

/** Serves MCP on stdio, and ends the process when the client is done. */
export async function serve(settings: Settings): Promise<never> {
  const session = new Session(settings);
  const { app } = session;
  const dispatcher = new Dispatcher(session);
  const report = (error: unknown) =>
    console.error(app.secrets.redact(`deskhand: ${error instanceof Error ? error.stack : error}`));
  // A fault in one tab's or window's events must not take the others' work with it.
  process.on('uncaughtException', report);
  process.stderr.on('error', () => {});

  const transport = new LineTransport(process.stdin, claimStdout());
  serveStdio(({ era }) => mcpServer(app, dispatcher, era === 'modern'), { transport, onerror: report });

  const stopped = new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, resolve);
    process.stdout.on('error', resolve);
  });
  await Promise.race([transport.drained, stopped]);
  await Promise.race([dispatcher.close(), delay(STOP_MS)]);
  process.exit(0);
}

/** Keeps stdout for the protocol: whatever a library or worker prints goes to stderr. */
function claimStdout(): (line: string) => Promise<void> {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return (line) => new Promise((resolve) => write(line, () => resolve()));
}
