import { fileURLToPath } from 'node:url';
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  ProtocolError,
  ProtocolErrorCode,
  type Root,
  Server,
  type ServerContext,
  type Tool,
} from '@modelcontextprotocol/server';
import manifest from '../../package.json' with { type: 'json' };
import type { App } from '../app/app.ts';
import { explain } from '../core/error.ts';
import { LIMITS } from '../core/limits.ts';
import type { Dispatcher } from './dispatcher.ts';
import type { Question, Reply } from './gate.ts';
import { instructions } from './instructions.ts';

const PROGRESS_EVERY_MS = 2000;
const ROOTS_TIMEOUT_MS = 5000;
const FILE_PARAMETER = /^(path|file|file_paths?|rows)$/;
const FILE_STEP = /\b(file_paths|file|path|h\.upload)\b/;

/** Puts the dispatcher behind MCP, for a client of the 2026 revisions (`modern`) or an earlier one. */
export function mcpServer(app: App, dispatcher: Dispatcher, modern: boolean): Server {
  const server = new Server(
    { name: manifest.name, version: manifest.version },
    { capabilities: { tools: {} }, instructions: instructions(app), inputRequired: { roundTimeoutMs: LIMITS.callMs } },
  );

  const fetchRoots = () => {
    if (!server.getClientCapabilities()?.roots) return;
    app.files.roots = server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS }).then(
      ({ roots }) => foldersOf(roots),
      () => [],
    );
  };
  if (!modern) {
    server.oninitialized = fetchRoots;
    server.setNotificationHandler('notifications/roots/list_changed', fetchRoots);
  }

  server.setRequestHandler('tools/list', () => ({ tools: dispatcher.catalog.list() as Tool[] }));

  server.setRequestHandler('tools/call', async ({ params }, { mcpReq: request }) => {
    const { catalog } = dispatcher;
    if (!catalog.knows(params.name))
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, explain(catalog.unknownError(params.name)));
    const envelope: Record<string, unknown> | undefined = request.envelope;
    const capabilities =
      (envelope?.[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities) ?? server.getClientCapabilities();
    const reply = replyIn(request);

    // A modern client can be asked for its roots only in answer to a call.
    if (modern && capabilities?.roots && namesFiles(params.arguments ?? {})) {
      const given = inputResponse(request.inputResponses, 'roots');
      if (given.kind === 'roots') app.files.roots = Promise.resolve(foldersOf(given.roots));
      else if (!request.inputResponses) return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
    }

    using _progress = reportProgress(request);
    const { elicitation } = capabilities ?? {};
    const canAsk = elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
    const outcome = await dispatcher.dispatch(params.name, params.arguments, { signal: request.signal, canAsk, reply });
    return 'question' in outcome ? elicit(outcome.question) : outcome;
  });

  return server;
}

function namesFiles(args: Record<string, unknown>): boolean {
  const batch = JSON.stringify([args.steps, args.script]);
  return Object.keys(args).some((name) => FILE_PARAMETER.test(name)) || FILE_STEP.test(batch);
}

function foldersOf(roots: Root[]): string[] {
  return roots.flatMap(({ uri }) => {
    try {
      return [fileURLToPath(uri)];
    } catch {
      return [];
    }
  });
}

/** The field is required and has no default, because some clients accept an empty form without showing it. */
function elicit({ id, message, choices }: Question): InputRequiredResult {
  const question = inputRequired.elicit({
    message,
    requestedSchema: {
      type: 'object',
      properties: { answer: { type: 'string', title: 'Allow it?', enum: choices } },
      required: ['answer'],
    },
  });
  return inputRequired({ inputRequests: { question }, requestState: id });
}

function replyIn(request: ServerContext['mcpReq']): Reply | undefined {
  const id = request.requestState();
  if (typeof id !== 'string') return undefined;
  const response = inputResponse(request.inputResponses, 'question');
  const choice = response.kind === 'elicit' && response.action === 'accept' ? response.content?.answer : undefined;
  return { id, choice: typeof choice === 'string' ? choice : undefined };
}

function reportProgress(request: ServerContext['mcpReq']): Disposable | undefined {
  const progressToken = request._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return setInterval(() => {
    progress += PROGRESS_EVERY_MS / 1000;
    const params = { progressToken, progress, message: `Still working after ${progress} s` };
    request.notify({ method: 'notifications/progress', params }).catch(() => {});
  }, PROGRESS_EVERY_MS);
}
