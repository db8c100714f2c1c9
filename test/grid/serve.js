import { Browserless, ChromiumCDP } from '@browserless.io/browserless';

/** Browserless wants every browser that it has a route for; its own Chromium image drops the other routes too. */
class ChromiumOnly extends Browserless {
  routeIsDisabled({ browser }) {
    return Boolean(browser) && browser !== ChromiumCDP;
  }
}

// As in its own entry point: a browser that dies rejects promises that nothing awaits.
process.on('unhandledRejection', console.error);
await new ChromiumOnly().start();
