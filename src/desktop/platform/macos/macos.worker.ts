import { serve } from '../native/serve.ts';
import { withPool } from './foundation.ts';
import { system } from './system.ts';

serve(system, withPool);
