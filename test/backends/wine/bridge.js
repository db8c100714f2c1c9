// Carries a debugging pipe to a real Chromium that runs outside Wine, and ends with the pipe, as a browser does.
import { Socket } from 'node:net';

const browser = new WebSocket(process.env.BRIDGE_BROWSER);
const output = new Socket({ fd: 4, readable: false });
browser.onmessage = ({ data }) => output.write(`${data}\0`);
browser.onopen = () => {
  let unfinished = '';
  const input = new Socket({ fd: 3, writable: false }).setEncoding('utf8');
  input.on('data', (chunk) => {
    const messages = (unfinished + chunk).split('\0');
    unfinished = messages.pop();
    for (const message of messages) browser.send(message);
  });
  input.on('close', () => process.exit());
};
