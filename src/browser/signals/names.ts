export const PERMISSIONS = ['geolocation', 'notifications', 'camera', 'microphone', 'clipboard-read'] as const;
export type Permission = (typeof PERMISSIONS)[number];

/** What a document tells of that the protocol does not, or not in time. A page could forge one, and gains nothing. */
export type Signal = Permission | 'download' | 'print';

/** The first argument of the console message that carries a signal. */
export const SIGNAL_MARK = '\u200bsignal';
