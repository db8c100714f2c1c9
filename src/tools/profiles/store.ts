import type { Tool } from '../definition.ts';

export const storeTools: Tool[] = [];
