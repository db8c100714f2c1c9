import type { EventEmitter } from 'node:events';
import type { DeskhandError } from '../../core/error.ts';
import type { CdpSession } from '../cdp/session.ts';
import type { Download } from '../network/download.ts';
import type { PendingRequest } from '../network/requests.ts';
import type { Dialog } from '../prompts/dialogs.ts';
import type { Frame } from './frames.ts';

/** What an opener can see of a tab that it opened. */
export interface Popup {
  readonly id: string;
  readonly url: string;
  readonly events: TabEvents;
  readonly ready: Promise<unknown> | undefined;
  readonly loading: boolean;
  readonly requests: ReadonlyMap<string, PendingRequest>;
}

export interface TabEventMap {
  /** An out-of-process frame was attached. */
  session: [CdpSession];
  /** An out-of-process frame was detached. */
  sessionEnded: [CdpSession];
  request: [PendingRequest];
  requestEnded: [PendingRequest];
  /** The main frame is about to load, or has begun to. */
  navigating: [];
  /** A frame has a new document. */
  navigated: [Frame];
  /** The main frame's document is parsed, or its navigation was abandoned. */
  loaded: [];
  dialog: [Dialog];
  popup: [Popup];
  /** A download started or finished. */
  download: [Download];
  pageError: [string];
  loadFailed: [DeskhandError, frameId: string];
  /** The page cannot answer commands: a dialog blocks it, or it crashed or closed. */
  interrupted: [DeskhandError];
  closed: [];
}

export type TabEvents = EventEmitter<TabEventMap>;
/** For the parts of a tab that listen and never emit. */
export type TabListeners = Pick<TabEvents, 'on' | 'once' | 'off'>;
