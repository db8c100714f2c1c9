import { execFile } from 'node:child_process';
import { createDecipheriv, createHash, pbkdf2Sync } from 'node:crypto';
import { promisify } from 'node:util';
import { type InstalledProfile, localState } from './profiles.ts';

const UNPROTECT = [
  'Add-Type -AssemblyName System.Security',
  '$sealed = [Convert]::FromBase64String($env:DESKHAND_SEALED_KEY)',
  "[Convert]::ToBase64String([Security.Cryptography.ProtectedData]::Unprotect($sealed, $null, 'CurrentUser'))",
].join('; ');

/** Opens the values in one Chrome profile's cookie database. A key is asked for only when a value needs it. */
export class Decrypter {
  readonly #profile: InstalledProfile;
  readonly #signal: AbortSignal;
  readonly #keys = new Map<string, Promise<Buffer>>();

  constructor(profile: InstalledProfile, signal: AbortSignal) {
    this.#profile = profile;
    this.#signal = signal;
  }

  /** Throws, in words for the person, what stands in the way. */
  async open(sealed: Buffer, host: string): Promise<string> {
    const scheme = sealed.toString('latin1', 0, 3);
    const key = this.#keys.get(scheme) ?? this.#key(scheme);
    this.#keys.set(scheme, key);
    const plain = decrypt(sealed.subarray(3), await key);
    // From version 24 of the database, the value follows a hash of its host.
    const bound = plain.subarray(0, 32).equals(createHash('sha256').update(host).digest());
    return plain.toString('utf8', bound ? 32 : 0);
  }

  async #key(scheme: string): Promise<Buffer> {
    const { browser, userDataDir } = this.#profile;
    const derive = (password: string, rounds: number) => pbkdf2Sync(password, 'saltysalt', rounds, 16, 'sha1');
    if (scheme === 'v20') throw new Error(`its app-bound encryption lets only ${browser.name} itself read them`);
    switch (`${process.platform} ${scheme}`) {
      case 'linux v10':
        return derive('peanuts', 1);
      case 'linux v11':
        return derive(
          await this.#ask('the desktop keyring', 'secret-tool', ['lookup', 'application', browser.keyring]),
          1,
        );
      case 'darwin v10': {
        const args = ['find-generic-password', '-w', '-s', `${browser.keychain} Safe Storage`];
        return derive(await this.#ask('the Keychain', '/usr/bin/security', args), 1003);
      }
      case 'win32 v10': {
        const sealed = Buffer.from(localState(userDataDir).os_crypt?.encrypted_key ?? '', 'base64').subarray(
          'DPAPI'.length,
        );
        const env = { ...process.env, DESKHAND_SEALED_KEY: sealed.toString('base64') };
        const args = ['-NoProfile', '-NonInteractive', '-Command', UNPROTECT];
        return Buffer.from(await this.#ask("Windows' data protection", 'powershell.exe', args, env), 'base64');
      }
      default:
        throw new Error('their encryption is of a kind that Deskhand cannot open');
    }
  }

  async #ask(keeper: string, program: string, args: string[], env = process.env): Promise<string> {
    try {
      return (await promisify(execFile)(program, args, { env, signal: this.#signal, windowsHide: true })).stdout.trim();
    } catch (cause) {
      throw new Error(`their encryption key is in ${keeper}, and ${program} could not get it`, { cause });
    }
  }
}

function decrypt(data: Buffer, key: Buffer): Buffer {
  try {
    if (process.platform !== 'win32') {
      const cbc = createDecipheriv('aes-128-cbc', key, Buffer.alloc(16, ' '));
      return Buffer.concat([cbc.update(data), cbc.final()]);
    }
    const gcm = createDecipheriv('aes-256-gcm', key, data.subarray(0, 12)).setAuthTag(data.subarray(-16));
    return Buffer.concat([gcm.update(data.subarray(12, -16)), gcm.final()]);
  } catch (cause) {
    throw new Error('their encryption key is not the one that this account holds', { cause });
  }
}
