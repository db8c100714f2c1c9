import type { Group } from '../core/settings/table.ts';
import { cookieTools } from './browser/cookies.ts';
import { pageTools } from './browser/page.ts';
import { tabTools } from './browser/tabs.ts';
import type { Tool } from './definition.ts';
import { controlTools } from './desktop/control.ts';
import { readingTools } from './desktop/reading.ts';
import { inspectTools } from './devtools/inspect.ts';
import { overrideTools } from './devtools/override.ts';
import { pointerTools } from './devtools/pointer.ts';
import { flowTools } from './flows.ts';
import { runningTools } from './profiles/running.ts';
import { sessionTools } from './profiles/sessions.ts';
import { storeTools } from './profiles/store.ts';

/** Some clients take only the first 40 tools, so these are listed last, in this order. */
export const LAST_TOOLS = ['desktop_exec', 'desktop_extract', 'flow_list', 'flow_save', 'flow_run'];

export const TOOL_GROUPS: Record<Group, Tool[]> = {
  desktop: [...controlTools, ...readingTools],
  browser: [...pageTools, ...tabTools, ...cookieTools],
  flows: flowTools,
  profiles: [...storeTools, ...runningTools, ...sessionTools],
  devtools: [...inspectTools, ...overrideTools, ...pointerTools],
};
