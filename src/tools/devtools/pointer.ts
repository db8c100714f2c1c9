import type { Tool } from '../definition.ts';

export const pointerTools: Tool[] = [];
