import type { Tool } from '../definition.ts';
import { clipboardTools } from './clipboard.ts';
import { inputTools } from './input.ts';
import { screenTools } from './screen.ts';
import { windowTools } from './windows.ts';

export const controlTools: Tool[] = [...screenTools, ...windowTools, ...inputTools, ...clipboardTools];
