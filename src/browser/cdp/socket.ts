import connect from 'chrome-remote-interface';
import { CdpError, type CdpTransport } from './transport.ts';

type UntypedSend = (method: string, params?: object, sessionId?: string) => Promise<unknown>;

/** A transport to the browser behind a `ws://` address, which need have no `/json` endpoints. */
export async function socketTransport(address: string): Promise<CdpTransport> {
  // The library calls url.parse, of which Node would warn in the client's log.
  process.noDeprecation = true;
  // Given a protocol, the library does not fetch one; only its `send` is used.
  const protocol = { version: { major: '1', minor: '3' }, domains: [] };
  const client = await connect({ target: address, protocol });
  const send = client.send.bind(client) as UntypedSend;
  return {
    send: (method, params, sessionId) =>
      send(method, params, sessionId).catch((error: Error & { response?: { message: string } }) => {
        // Anything but a refusal is the socket closing, which ends every session with a better error.
        return error.response ? Promise.reject(new CdpError(method, error.response.message)) : new Promise(() => {});
      }),
    listen({ event, closed }) {
      client.on('event', event);
      client.on('disconnect', closed);
    },
    close: () => void client.close(),
  };
}
