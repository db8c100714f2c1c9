import { randomUUID } from 'node:crypto';
import { chmod, mkdir, readFile, readlink, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { codeOf, DeskhandError, messageOf } from '../../core/error.ts';

const BOM = '\uFEFF';

/** Another program's configuration file, which is replaced whole or not at all. */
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
      // A link into a dotfiles folder must stay a link, also while its file is yet to be made.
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

  /** Gives the path of the backup, if there was a file. */
  async save(text: string): Promise<string | undefined> {
    const { path } = this;
    const original = this.#original;
    const draft = `${path}.${randomUUID()}.tmp`;
    const backup = `${path}.${new Date().toISOString().replace(/\D/g, '')}.bak`;
    try {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(draft, original?.startsWith(BOM) ? BOM + text : text, { mode: 0o600, flush: true });
      if (original !== undefined) {
        await chmod(draft, (await stat(path)).mode);
        await writeFile(backup, original, { mode: 0o600, flag: 'wx', flush: true });
      }
      // A running client may have saved its own changes meanwhile.
      if ((await ConfigFile.open(path)).#original !== original) throw new Error('it changed meanwhile; try again');
      await rename(draft, path);
      return original === undefined ? undefined : backup;
    } catch (cause) {
      await rm(draft, { force: true }).catch(() => {});
      throw new DeskhandError('failed', `Cannot write ${path}: ${messageOf(cause)}.`, undefined, { cause });
    }
  }
}
