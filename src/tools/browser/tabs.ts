import type { Tool } from '../definition.ts';

export const tabTools: Tool[] = [];
