import type { DeskhandError } from '../../core/error.ts';
import type { CdpSession } from '../cdp/session.ts';
import type { CdpTransport } from '../cdp/transport.ts';
import type { Notices } from '../tabs/notices.ts';

/** Where a profile's browser comes from: launched here, attached to, or on a grid. No other code asks which it is. */
export interface BrowserSource {
  readonly capabilities: SourceCapabilities;
  readonly files: FileTransfer;
  /** Called again after a crash or a dropped connection. */
  connect(): Promise<SourceConnection>;
}

export interface SourceCapabilities {
  /** Deskhand launched the browser. It ends with its last client, and every download that we hear of is ours. */
  readonly ownsProcess: boolean;
  /** It runs on this machine, and can reach this machine's ports. */
  readonly local: boolean;
  /** The profile gets a new browser context, and targets in other contexts are ignored. */
  readonly ownContext: boolean;
  /**
   * The person has tabs in it too. A tab is then adopted only when the agent opens or selects it, shared workers are
   * left alone, and the tabs outlive the connection.
   */
  readonly shared: boolean;
  /** The tab that is selected after connecting: the one that the browser started with, a new one, or none. */
  readonly firstTab: 'existing' | 'new' | 'none';
}

/** One connection to a source's browser. A source with nothing to restore, save or end gives only the transport. */
export interface SourceConnection {
  readonly transport: CdpTransport;
  /** Set if the browser is known to have no window. */
  readonly headless?: boolean;
  /** Set if other clients can use the browser too. Their tabs are not reported to this one. */
  readonly hub?: SharedBrowser;
  /** Another client had started the browser, so the tab that it started with is not this one's. */
  readonly joined?: boolean;
  /** For the first answer. */
  readonly notice?: string;
  /** Runs once the browser answers, before any tool does. */
  restore?(browserSession: CdpSession): Promise<void>;
  /** Runs after the transport has closed. Gives the browser `ms` to exit. */
  stop?(ms: number): Promise<void>;
  /** After `stop`, why the browser exited while it was starting. */
  startFailure?(): DeskhandError;
}

interface SharedBrowser {
  readonly otherClients: number;
  /** Makes one of the person's tabs this client's, and takes it out of the others' lists. */
  claimTab(targetId: string): void;
}

/** What moving files needs from a running browser. */
export interface BrowserHandle {
  readonly session: CdpSession;
  readonly notices: Notices;
  /** A session with a page that is not one of the profile's tabs. Nothing is set up in it. */
  attachToHelperPage(targetId: string): Promise<CdpSession>;
}

export interface FinishedDownload {
  guid: string;
  /** Where the browser says that it saved the file. */
  filePath: string | undefined;
  /** Makes and returns the profile's local folder for unfinished downloads. */
  incomingFolder(): string;
}

/** How downloads get from the browser to this machine, and uploads from here to the browser. */
export interface FileTransfer {
  /** Where the browser is to save downloads, each under its guid. Undefined leaves its own setting alone. */
  downloadFolder(incomingFolder: () => string): string | undefined;
  fetchDownload(browser: BrowserHandle, download: FinishedDownload, localPath: string): Promise<void>;
  /** The path at which the browser can open a local file. */
  uploadPath(browser: BrowserHandle, localPath: string): Promise<string>;
}
