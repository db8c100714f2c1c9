// What the tools and the command line call. They load it on first use.
export { listRecent, saveFlow } from './recording/save.ts';
export { runIntent } from './runs/intent.ts';
export { FlowRuns } from './runs/run.ts';
export { listFlows, loadFlow } from './store.ts';
