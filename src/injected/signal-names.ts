export const PERMISSIONS = ['geolocation', 'notifications', 'camera', 'microphone', 'clipboard-read'] as const;
export type Permission = (typeof PERMISSIONS)[number];

/** What a document tells of that the protocol does not, or not in time. A page could forge one, and gains nothing. */
export type Signal = Permission | 'download' | 'print' | `${typeof SENT_PASSWORD}${string}`;

/** Followed by `name=value`, as it will stand in the address that a form leads to. */
export const SENT_PASSWORD = 'password:';

/** The first argument of the console message that carries a signal. */
export const SIGNAL_MARK = '\u200bsignal';
