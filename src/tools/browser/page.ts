import type { Tool } from '../definition.ts';

export const pageTools: Tool[] = [];
