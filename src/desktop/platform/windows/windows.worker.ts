import { serve } from '../native/serve.ts';
import { workInPhysicalPixels } from './displays.ts';
import { system } from './system.ts';

workInPhysicalPixels();
serve(system);
