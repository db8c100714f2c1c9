import type { Tool } from '../definition.ts';

export const controlTools: Tool[] = [];
