import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { claudePackageCaches, type Machine } from '../../core/settings/default-home.ts';
import type { Format } from './format.ts';
import { JSONC } from './jsonc.ts';
import { TOML } from './toml.ts';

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
    file: (machine) => join(windsurfFolder(machine), 'mcp_config.json'),
    format: JSONC,
    section: 'mcpServers',
  },
};

function appData({ platform, home, env }: Machine): string {
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

/** Installed as an MSIX package, Claude Desktop has a private %APPDATA%, whose files hide those in the real one. */
function packagedClaude(machine: Machine): string | undefined {
  return claudePackageCaches(machine)
    .map((cache) => join(cache, 'Roaming', 'Claude'))
    .find((folder) => existsSync(folder));
}

/** Windsurf has become Devin Desktop, whose agent reads another file. */
function windsurfFolder(machine: Machine): string {
  const { platform, home, env } = machine;
  const devin = join(platform === 'win32' ? appData(machine) : env.XDG_CONFIG_HOME || join(home, '.config'), 'devin');
  return existsSync(devin) ? devin : join(home, '.codeium', 'windsurf');
}
