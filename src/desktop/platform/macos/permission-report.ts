import { ACCESSIBILITY, hasAccessibility, hasScreenRecording, SCREEN_RECORDING } from './permissions.ts';
import { responsibleProgram } from './processes.ts';

/** Which permissions this process has, and which program needs them, for `deskhand doctor`. */
export function permissionReport(): { granted: boolean; text: string } {
  const program = responsibleProgram();
  const permissions = [
    { name: ACCESSIBILITY, granted: hasAccessibility(), purpose: 'input, windows and snapshots' },
    { name: SCREEN_RECORDING, granted: hasScreenRecording(), purpose: 'screenshots and text recognition' },
  ];
  const lines = [
    ...permissions.map(
      ({ name, granted, purpose }) => `${name}, for ${purpose}: ${program} ${granted ? 'has' : 'needs'} it.`,
    ),
    'Full Disk Access: needed from macOS 27 to import from your own browser or attach to it. It is not checked.',
    'A pass in a terminal says nothing about your MCP client, because macOS asks the permissions of the app that starts Deskhand.',
    `Under Claude Desktop, give them to ${process.execPath}. Under another client, give them to that client's app.`,
  ];
  return { granted: permissions.every(({ granted }) => granted), text: lines.join('\n') };
}
