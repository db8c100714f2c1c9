import assert from 'node:assert/strict';
import sharp from 'sharp';
import { readImage } from '../../harness/files.js';
import { startDesktopAgent } from '../agent.js';
import { startSession } from '../session.js';

/** A red margin around the part to keep, whose left half is green and whose right half is blue. */
const PHOTO = `<svg xmlns="http://www.w3.org/2000/svg" width="800" height="600">
  <rect width="800" height="600" fill="#f00"/>
  <rect x="120" y="128" width="300" height="400" fill="#0f0"/><rect x="420" y="128" width="300" height="400" fill="#00f"/>
</svg>`;

// GIMP divides an offset by the resolution, multiplies it again and truncates, so that a field that shows -50 crops at
// -49, whoever types it. These two survive that.
const OFFSET = { x: '-120', y: '-128' };

const fill = (label, text) => ({ op: 'fill', label, text });

const thumbnail = {
  name: 'crop, scale and export a picture',
  async run(agent, session) {
    await agent.exec(
      { op: 'launch', app: 'GIMP', path: session.path('photo.png') },
      { op: 'menu', text: 'Image > Canvas Size' },
    );
    await agent.exec(
      ...[fill('Width', '600'), fill('Height', '400'), fill('X', OFFSET.x), fill('Y', OFFSET.y)],
      { op: 'click', text: 'Resize' },
      { op: 'menu', text: 'Image > Flatten Image' },
      { op: 'menu', text: 'Image > Scale Image' },
    );
    await agent.exec(fill('Width', '300'), { op: 'click', text: 'Scale' }, { op: 'menu', text: 'File > Export As' });
    await agent.exec({ ...fill('Name', 'small.png'), submit: true });
    await agent.exec({ op: 'click', text: 'Export' });
  },
  async check(session) {
    const { format, width, height, pixel } = await readImage(session.path('small.png'));
    assert.deepEqual([format, width, height], ['png', 300, 200]);
    const [green, blue] = [
      [0, 255, 0],
      [0, 0, 255],
    ];
    assert.deepEqual([pixel(0, 0), pixel(145, 199), pixel(155, 0), pixel(299, 199)], [green, green, blue, blue]);
    assert.equal((await readImage(session.path('photo.png'))).width, 800);
  },
};

export const job = {
  start: async () =>
    startSession({
      files: { 'photo.png': await sharp(Buffer.from(PHOTO)).png().toBuffer() },
    }),
  agentFor: startDesktopAgent,
  tasks: [thumbnail],
};
