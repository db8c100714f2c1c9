import { int, koffi, library, out, type Pointer, pointer, uint, word } from '../../native/ffi.ts';
import { kernel32 } from '../api.ts';

const CURRENT_PROCESS = -1;
const TOKEN_QUERY_AND_DUPLICATE = 0xa;

const advapi32 = library('advapi32.dll', { OpenProcessToken: [int, word, uint, out(word)] });
const userenv = library('userenv.dll', {
  CreateEnvironmentBlock: [int, out(pointer), word, int],
  DestroyEnvironmentBlock: [int, pointer],
});

/** Our own settings, which may hold a key, and what would make Electron run as Node. */
const NOT_INHERITED = /^(DESKHAND_|NUPHUS_|ELECTRON_RUN_AS_NODE$)/i;

/** Sets the variables that the Start menu would give a program. MCP clients strip most, and programs then fail or hang. */
export function restoreUserEnvironment(): void {
  Object.assign(process.env, userEnvironment());
  for (const name of Object.keys(process.env)) if (NOT_INHERITED.test(name)) delete process.env[name];
}

function userEnvironment(): Record<string, string> | undefined {
  const token: [number] = [0];
  const block: [Pointer | null] = [null];
  if (!advapi32.OpenProcessToken(CURRENT_PROCESS, TOKEN_QUERY_AND_DUPLICATE, token)) return undefined;
  userenv.CreateEnvironmentBlock(block, token[0], 0);
  kernel32.CloseHandle(token[0]);
  if (!block[0]) return undefined;
  const variables: Record<string, string> = {};
  // NAME=VALUE strings follow each other, up to an empty one.
  for (let at = block[0], entry = koffi.decode.string16(at); entry; entry = koffi.decode.string16(at)) {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(entry) ?? [];
    if (name) variables[name] = value;
    at += BigInt(2 * (entry.length + 1));
  }
  userenv.DestroyEnvironmentBlock(block[0]);
  return variables;
}
