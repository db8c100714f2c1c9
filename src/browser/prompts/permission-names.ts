export const PERMISSIONS = ['geolocation', 'notifications', 'camera', 'microphone', 'clipboard-read'] as const;
export type Permission = (typeof PERMISSIONS)[number];

/** The first argument of the console message by which a page announces a request. */
export const PERMISSION_SIGNAL = 'Waiting for the permission';
