import type { Tool } from '../definition.ts';

export const cookieTools: Tool[] = [];
