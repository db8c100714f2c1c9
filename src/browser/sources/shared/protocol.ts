// What a client and a hub say to each other besides CDP. It has the form of CDP, in a domain of its own.

/** Raise it with any change that an older client, hub or host would misread. `JOIN` and its refusal must stay as they are. */
export const PROTOCOL = 1;

/** A client's first command, with a `JoinRequest`. A refusal is an error whose message is a sentence for the agent. */
export const JOIN = 'Deskhand.join';
/** A client's last command. The hub closes the channel once its tabs, or the browser, have been dealt with. */
export const LEAVE = 'Deskhand.leave';
/** Makes one of the person's tabs this client's: `{targetId}`. */
export const CLAIM_TAB = 'Deskhand.claimTab';
/** An event, whenever the number of clients changes: `{count}`. */
export const CLIENTS = 'Deskhand.clients';

/** The settings that hold for a whole browser, each under the words that name it. Undefined accepts any value. */
export type BrowserSettings = Record<string, string | undefined>;

export interface JoinRequest {
  protocol: number;
  settings: BrowserSettings;
}

/** Why a client cannot use a browser that has these settings; undefined if it can. */
export function refusalOf(request: JoinRequest, running: BrowserSettings): string | undefined {
  if (request.protocol !== PROTOCOL) return 'That is another version of Deskhand, and the two cannot share a browser.';
  const different = Object.keys({ ...running, ...request.settings }).filter(
    (name) => request.settings[name] !== undefined && request.settings[name] !== running[name],
  );
  if (different.length === 0) return undefined;
  return `Its browser cannot be shared, since it was started with a different ${different.join(' and ')}.`;
}
