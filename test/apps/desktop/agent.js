import { refOf } from '../../harness/client.js';

/** Deskhand on a session's desktop. `transcript` holds each call with its answer, and an answer has `ref(wanted)`. */
export async function startDesktopAgent(session) {
  const server = await session.startServer();
  const transcript = [];

  async function ok(tool, given = {}) {
    const entry = { tool, given, answer: '' };
    transcript.push(entry);
    const result = await server.ok(tool, given);
    entry.answer = result.all;
    return Object.assign(result, { ref: (wanted) => refOf(result.all, wanted) });
  }

  return { transcript, ok, exec: (...steps) => ok('desktop_exec', { steps }), close: server.close };
}
