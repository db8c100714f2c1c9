import { testJob } from '../../harness/job.js';
import { job } from './tasks.js';

testJob(job);
