import { testJob } from '../../harness/job.js';
import { jobIn } from './tasks.js';

testJob(jobIn('en'));
