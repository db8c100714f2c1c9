import { z } from 'zod';

export const region = z.object({ x: z.int(), y: z.int(), width: z.int().min(1), height: z.int().min(1) });
