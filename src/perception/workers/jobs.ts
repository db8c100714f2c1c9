import { analyseLayout } from '../layout/analyse.ts';
import { detect } from '../text/detect.ts';
import { recognise } from '../text/recognise.ts';
import { infer } from './session.ts';

/** What a worker can be asked to do. Each job is short, since a cancelled call stops only between jobs. */
export const JOBS = { infer, analyseLayout, detect, recognise };

export type Jobs = typeof JOBS;
