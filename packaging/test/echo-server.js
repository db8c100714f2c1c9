// Stands in for Deskhand where a test must see exactly what the plugin sent.
import { appendFileSync } from 'node:fs';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const server = new Server({ name: 'echo', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: [{ name: 'echo', inputSchema: { type: 'object' } }],
}));
server.setRequestHandler(CallToolRequestSchema, ({ params: { arguments: args } }) => {
  if (args.log) appendFileSync(args.log, `${args.fault}\n`);
  if (args.fault === 'crash') process.exit(1);
  if (args.fault === 'hang') return new Promise(() => {});
  const text = JSON.stringify({ args, pid: process.pid, argv: process.argv.slice(2), env: process.env });
  return { content: [{ type: 'text', text }] };
});
await server.connect(new StdioServerTransport());
