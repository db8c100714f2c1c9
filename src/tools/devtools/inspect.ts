import type { Tool } from '../definition.ts';

export const inspectTools: Tool[] = [];
