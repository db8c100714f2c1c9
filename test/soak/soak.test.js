// The short form of `npm run soak`.
import { soak } from './soak.js';

// V8 widens its young generation by some 60 MB over the first few thousand calls, which a short run would take for a leak.
soak(400, 15, { NODE_OPTIONS: '--max-semi-space-size=4' });
