import type { Tool } from '../definition.ts';

export const readingTools: Tool[] = [];
