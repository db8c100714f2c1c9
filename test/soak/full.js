import { soak } from './soak.js';

soak(10_000, 200);
