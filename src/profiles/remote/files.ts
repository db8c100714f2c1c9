import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { CdpSession } from '../../browser/cdp/session.ts';
import type { BrowserHandle, FileTransfer, FinishedDownload } from '../../browser/sources/source.ts';
import { DeskhandError } from '../../core/error.ts';
import { quote } from '../../core/text.ts';
import transferScript from '../../injected/profiles/file-transfer.ts?script';
import { callScript } from '../local-pages.ts';

const PIECE_BYTES = 1024 * 1024;
/** An upload is held in the remote browser's memory on its way. */
const MAX_UPLOAD_BYTES = 200_000_000;

/**
 * Moves files to and from a grid over CDP alone, which is all that grids have in common. For an upload, a blank page on
 * the grid downloads the file there. For a download, a blank page reads it through a file input.
 */
export class GridFiles implements FileTransfer {
  readonly #remoteFolder = `/tmp/deskhand-${randomUUID()}`;
  readonly #uploads: { folder: string; name: string }[] = [];

  downloadFolder(): string {
    return this.#remoteFolder;
  }

  async fetchDownload(browser: BrowserHandle, { guid }: FinishedDownload, localPath: string): Promise<void> {
    await using page = await openBlankPage(browser);
    const { session } = page;
    const input = await callScript(session, transferScript, { entry: 'fileInput', byValue: false });
    await session.send('DOM.setFileInputFiles', { objectId: input.objectId, files: [`${this.#remoteFolder}/${guid}`] });
    const { objectId } = await callScript(session, transferScript, { entry: 'chosenFile', byValue: false });
    if (!objectId) throw new DeskhandError('refused', 'this grid does not let a download be read back');
    const handle = `blob:${(await session.send('IO.resolveBlob', { objectId })).uuid}`;
    await using file = await open(localPath, 'w', 0o600);
    for (let ended = false; !ended; ) {
      const { data, base64Encoded, eof } = await session.send('IO.read', { handle, size: PIECE_BYTES });
      await file.appendFile(data, base64Encoded ? 'base64' : 'utf8');
      ended = eof;
    }
    // The download is whole here whether or not its copy there can be emptied.
    await save(page, this.#remoteFolder, guid).catch(() => {});
  }

  async uploadPath(browser: BrowserHandle, localPath: string): Promise<string> {
    if ((await stat(localPath)).size > MAX_UPLOAD_BYTES) {
      throw new DeskhandError(
        'limit',
        `${quote(localPath)} is over ${MAX_UPLOAD_BYTES / 1e6} MB, the limit for a remote engine.`,
      );
    }
    await using page = await openBlankPage(browser);
    for await (const piece of createReadStream(localPath, { highWaterMark: PIECE_BYTES })) {
      await callScript(page.session, transferScript, { entry: 'addPiece', args: [piece.toString('base64')] });
    }
    const folder = `${this.#remoteFolder}/${randomUUID()}`;
    const wanted = basename(localPath);
    let name = '';
    // A browser that runs in the C locale drops a name that is not ASCII, extension included.
    for (const attempt of new Set([wanted, inAscii(wanted)])) {
      name = await save(page, folder, attempt);
      this.#uploads.push({ folder, name });
      if (name === attempt) break;
    }
    if (name !== wanted)
      browser.notices.add(
        `The grid cannot keep the name ${quote(wanted)}, so the site gets the file as ${quote(name)}.`,
      );
    return `${folder}/${name}`;
  }

  /** CDP cannot delete a file, but it can overwrite it with an empty one. */
  async emptyUploads(browser: BrowserHandle): Promise<void> {
    await Promise.all(
      this.#uploads.splice(0).map(async ({ folder, name }) => {
        await using page = await openBlankPage(browser);
        await save(page, folder, name);
      }),
    );
  }
}

function inAscii(name: string): string {
  return name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^ -~]/gu, '_');
}

interface BlankPage extends AsyncDisposable {
  browser: BrowserHandle;
  session: CdpSession;
  browserContextId: string;
  targetId: string;
}

/** It has its own browser context, so it is not one of the profile's tabs and can have its own downloads folder. */
async function openBlankPage(browser: BrowserHandle): Promise<BlankPage> {
  const { browserContextId } = await browser.session.send('Target.createBrowserContext', { disposeOnDetach: true });
  const { targetId } = await browser.session.send('Target.createTarget', { url: 'about:blank', browserContextId });
  return {
    browser,
    session: await browser.attachToHelperPage(targetId),
    browserContextId,
    targetId,
    [Symbol.asyncDispose]: async () => browser.session.post('Target.disposeBrowserContext', { browserContextId }),
  };
}

/** Has the page download the pieces that it holds into `folder`, and returns the name that the file got. */
async function save(
  { browser, session, browserContextId, targetId }: BlankPage,
  folder: string,
  name: string,
): Promise<string> {
  const { promise: saved, resolve, reject } = Promise.withResolvers<string>();
  let begun: { guid: string; suggestedFilename: string } | undefined;
  const stops = [
    browser.session.on('Browser.downloadWillBegin', (event) => {
      if (event.frameId === targetId) begun = event;
    }),
    browser.session.on('Browser.downloadProgress', ({ guid, state }) => {
      if (guid !== begun?.guid || state === 'inProgress') return;
      if (state === 'completed') resolve(begun.suggestedFilename);
      else reject(new DeskhandError('refused', `The grid did not take the file ${quote(name)}.`));
    }),
  ];
  try {
    await browser.session.send('Browser.setDownloadBehavior', {
      behavior: 'allow',
      downloadPath: folder,
      browserContextId,
      eventsEnabled: true,
    });
    return await Promise.race([
      saved,
      callScript(session, transferScript, { entry: 'savePieces', args: [name] }).then(() => saved),
    ]);
  } finally {
    for (const stop of stops) stop();
  }
}
