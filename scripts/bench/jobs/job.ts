/** What a task of test/apps is given: the running application or desktop. Each job's is different. */
export interface Scene {
  close(): Promise<unknown>;
}

export interface Task<S extends Scene = Scene> {
  name: string;
  run(agent: unknown, scene: S): Promise<unknown>;
  check(scene: S, outcome: unknown): unknown;
}

/** Deskhand, as test/apps starts it. */
export interface Agent {
  transcript: { tool: string; given: unknown; answer: string }[];
  close(): Promise<unknown>;
}

export interface Job<S extends Scene = Scene> {
  start(): Promise<S>;
  agentFor?(scene: S): Promise<Agent>;
  tasks: Task<S>[];
}

/** A contender at work in one job. `route` is undefined for a task that it has no route for. */
export interface Player extends AsyncDisposable {
  route(task: Task): (() => Promise<unknown>) | undefined;
  transcript: Agent['transcript'];
  /** How long after the last answer the application's data may take to become right. This is not timed. */
  graceMs: number;
}

export interface Suite {
  name: string;
  jobs: Record<string, Job>;
  /** By peer, a way to start it for a job; undefined if it has no route for any of that job's tasks. */
  peers(): Record<string, (job: string) => ((scene: Scene) => Promise<Player>) | undefined>;
  /** The least that the peer's figure divided by Deskhand's should be. */
  targets: { calls: number; bytes: number; ms: number };
  /** Plays a job, and gives for each of its tasks the part of its cost that no tool could save. */
  floorOf?(job: Job, scene: Scene): Promise<Suite['targets'][]>;
}

/** A peer's routes are listed by the start of each task's name. */
export function routeFor<Route>(routes: Record<string, Route> | undefined, task: Task): Route | undefined {
  return Object.entries(routes ?? {}).find(([start]) => task.name.startsWith(start))?.[1];
}
