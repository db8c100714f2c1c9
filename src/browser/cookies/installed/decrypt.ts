import { execFile } from 'node:child_process';
import { createDecipheriv, createHash, pbkdf2Sync } from 'node:crypto';
import { promisify } from 'node:util';
import { powershell } from '../../../core/system-programs.ts';
import { type InstalledProfile, localState } from './profiles.ts';

const UNPROTECT = [
  'Add-Type -AssemblyName System.Security',
  '$encrypted = [Convert]::FromBase64String($env:DESKHAND_ENCRYPTED_KEY)',
  "[Convert]::ToBase64String([Security.Cryptography.ProtectedData]::Unprotect($encrypted, $null, 'CurrentUser'))",
].join('; ');

/** Decrypts the cookie values of one Chrome profile. It asks the system for a key only when a value needs one. */
export class Decrypter {
  readonly #profile: InstalledProfile;
  readonly #signal: AbortSignal;
  readonly #keys = new Map<string, Promise<Buffer>>();

  constructor(profile: InstalledProfile, signal: AbortSignal) {
    this.#profile = profile;
    this.#signal = signal;
  }

  /** Throws an error whose message can be shown to the user. */
  async decrypt(encrypted: Buffer, host: string): Promise<string> {
    const scheme = encrypted.toString('latin1', 0, 3);
    const key = this.#keys.get(scheme) ?? this.#key(scheme);
    this.#keys.set(scheme, key);
    const plain = decrypt(encrypted.subarray(3), await key);
    // From database version 24, the plaintext starts with the SHA-256 of the host.
    const hasHostHash = plain.subarray(0, 32).equals(createHash('sha256').update(host).digest());
    return plain.toString('utf8', hasHostHash ? 32 : 0);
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
          await this.#readKeyStore('the desktop keyring', 'secret-tool', ['lookup', 'application', browser.keyring]),
          1,
        );
      case 'darwin v10': {
        const args = ['find-generic-password', '-w', '-s', `${browser.keychain} Safe Storage`];
        return derive(await this.#readKeyStore('the Keychain', '/usr/bin/security', args), 1003);
      }
      case 'win32 v10': {
        const encrypted = Buffer.from(localState(userDataDir).os_crypt?.encrypted_key ?? '', 'base64').subarray(
          'DPAPI'.length,
        );
        const env = { ...process.env, DESKHAND_ENCRYPTED_KEY: encrypted.toString('base64') };
        const args = ['-NoProfile', '-NonInteractive', '-Command', UNPROTECT];
        return Buffer.from(await this.#readKeyStore("Windows' data protection", powershell(), args, env), 'base64');
      }
      default:
        throw new Error('their encryption is of a kind that Deskhand cannot open');
    }
  }

  async #readKeyStore(keyStore: string, program: string, args: string[], env = process.env): Promise<string> {
    try {
      return (await promisify(execFile)(program, args, { env, signal: this.#signal, windowsHide: true })).stdout.trim();
    } catch (cause) {
      throw new Error(`their encryption key is in ${keyStore}, and ${program} could not get it`, { cause });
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
