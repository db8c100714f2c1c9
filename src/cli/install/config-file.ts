import { mkdir, readFile, readlink, realpath } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { createFile, replaceFile } from '../../core/atomic-write.ts';
import { codeOf, DeskhandError, messageOf } from '../../core/error.ts';

const BOM = '\uFEFF';

/** An MCP client's configuration file. Saving it is atomic. */
export class ConfigFile {
  readonly path: string;
  /** Without a byte-order mark; empty when there is no file. */
  readonly text: string;
  readonly #original: string | undefined;

  private constructor(path: string, original: string | undefined) {
    this.path = path;
    this.#original = original;
    this.text = original?.replace(/^\uFEFF/, '') ?? '';
  }

  static async open(path: string): Promise<ConfigFile> {
    try {
      // Write through a symlink (into a dotfiles folder, say), even if its target does not exist yet.
      const real = await realpath(path).catch(async () =>
        resolve(dirname(path), await readlink(path).catch(() => path)),
      );
      const bytes = await readFile(real).catch((error) =>
        codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error),
      );
      return new ConfigFile(real, bytes && new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes));
    } catch (cause) {
      throw new DeskhandError('failed', `Cannot read ${path}: ${messageOf(cause)}.`, undefined, { cause });
    }
  }

  /** Returns the path of the backup, or undefined if there was no file to back up. */
  async save(text: string): Promise<string | undefined> {
    const { path } = this;
    const original = this.#original;
    const backup = `${path}.${new Date().toISOString().replace(/\D/g, '')}.bak`;
    try {
      await mkdir(dirname(path), { recursive: true });
      if (original !== undefined) await createFile(backup, original);
      // A running client may have saved its own changes meanwhile.
      if ((await ConfigFile.open(path)).#original !== original) throw new Error('it changed meanwhile; try again');
      await replaceFile(path, original?.startsWith(BOM) ? BOM + text : text);
      return original === undefined ? undefined : backup;
    } catch (cause) {
      throw new DeskhandError('failed', `Cannot write ${path}: ${messageOf(cause)}.`, undefined, { cause });
    }
  }
}
