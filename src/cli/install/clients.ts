import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Format } from './format.ts';
import { JSONC } from './jsonc.ts';
import { TOML } from './toml.ts';

export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  env: NodeJS.ProcessEnv;
}

export interface Client {
  title: string;
  /** The path of the client's user-level configuration file. */
  file(machine: Machine): string;
  format: Format;
  /** The key under which servers are listed. */
  section: string;
  /** The client expects `type: 'stdio'` in each entry. */
  needsType?: boolean;
}

export const CLIENTS: Record<string, Client> = {
  'claude-desktop': {
    title: 'Claude Desktop',
    file: (machine) => join(packagedClaude(machine) ?? join(appData(machine), 'Claude'), 'claude_desktop_config.json'),
    format: JSONC,
    section: 'mcpServers',
  },
  'claude-code': {
    title: 'Claude Code',
    file: ({ home, env }) => join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'),
    format: JSONC,
    section: 'mcpServers',
    needsType: true,
  },
  cursor: {
    title: 'Cursor',
    file: ({ home }) => join(home, '.cursor', 'mcp.json'),
    format: JSONC,
    section: 'mcpServers',
  },
  vscode: {
    title: 'VS Code',
    file: (machine) => join(appData(machine), 'Code', 'User', 'mcp.json'),
    format: JSONC,
    section: 'servers',
    needsType: true,
  },
  codex: {
    title: 'Codex',
    file: ({ home, env }) => join(env.CODEX_HOME || join(home, '.codex'), 'config.toml'),
    format: TOML,
    section: 'mcp_servers',
  },
  windsurf: {
    title: 'Windsurf',
    file: ({ home }) => join(home, '.codeium', 'windsurf', 'mcp_config.json'),
    format: JSONC,
    section: 'mcpServers',
  },
};

export function thisMachine(): Machine {
  return { platform: process.platform, home: homedir(), env: process.env };
}

function appData({ platform, home, env }: Machine): string {
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

/** Installed as an MSIX package, Claude Desktop has a private %APPDATA%, whose files hide those in the real one. */
function packagedClaude({ platform, home, env }: Machine): string | undefined {
  const packages = join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'Packages');
  if (platform !== 'win32' || !existsSync(packages)) return undefined;
  return readdirSync(packages)
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => join(packages, name, 'LocalCache', 'Roaming', 'Claude'))
    .find((folder) => existsSync(folder));
}
