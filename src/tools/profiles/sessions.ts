import type { Tool } from '../definition.ts';

export const sessionTools: Tool[] = [];
