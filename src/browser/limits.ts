/** docs/limits.md lists these. */
export const BROWSER_LIMITS = {
  tabs: 100,
  notices: 12,
  requestsInFlight: 2_000,
  consoleMessages: 1_000,
  consoleChars: 4_000,
  loggedRequests: 1_000,
  recordedRequests: 10_000,
  responseBodyBytes: 10_000_000,
  responseBufferBytes: 50_000_000,
  routes: 100,
  refRanges: 10_000,
} as const;
