// The short form of `npm run soak`.
import { soak } from './soak.js';

soak(400, 15);
