export const PERMISSIONS = ['geolocation', 'notifications', 'camera', 'microphone', 'clipboard-read'] as const;
export type Permission = (typeof PERMISSIONS)[number];

/** An event that CDP reports too late or not at all, so the page reports it. A page gains nothing by forging one. */
export type Signal = Permission | 'waiting' | 'download' | 'print' | `${typeof SENT_PASSWORD}${string}`;

/** Prefix of the signal for a password that a GET form puts in its URL. `name=value` follows. */
export const SENT_PASSWORD = 'password:';

/** The event, on `screen`, with which the server answers the signal `waiting`. */
export const LISTENING = 'deskhand:listening';

/** The first argument of the console message that carries a signal. */
export const SIGNAL_MARK = '\u200bsignal';
