import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findBrowser } from '../../src/browser/sources/launch/find.ts';
import { profileFlags } from '../../src/browser/sources/launch/flags.ts';
import { scratch } from '../harness/client.js';

export const BROWSER = findBrowser({});

/** The living processes whose command line holds `text`. */
export function processesWith(text) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
      return /^\d+$/.test(pid) && command.includes(text) ? [{ pid: Number(pid), command }] : [];
    } catch {
      return [];
    }
  });
}

/** The main process of the browser that a server launched for its default profile. */
export function browserOf({ home }) {
  return processesWith(`--user-data-dir=${home}`).find(({ command }) => !command.includes('--type='));
}

/** A shell script to give as --browser-path. */
export function script(body) {
  const path = join(scratch(), 'browser');
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
}

/** A browser as a person would start it for attaching. */
export async function startOwnBrowser(url, folder = scratch(), featuresOff = []) {
  const flags = profileFlags(folder)
    .filter((flag) => flag !== '--restore-last-session')
    .map((flag) => (flag.startsWith('--disable-features=') ? [flag, ...featuresOff].join() : flag));
  const env = { PATH: process.env.PATH, HOME: folder };
  const child = spawn(BROWSER, [...flags, '--headless', '--remote-debugging-port=0', url], { env });
  const exited = once(child, 'exit');
  const ws = await new Promise((resolve, reject) => {
    let said = '';
    child.stderr.on('data', (chunk) => {
      said += chunk;
      const address = /listening on (ws:\S+)\n/.exec(said)?.[1];
      if (address) resolve(address);
    });
    exited.then(() => reject(new Error(said)));
  });
  const http = `http://${new URL(ws).host}`;
  const close = async () => {
    child.kill();
    await exited;
  };
  const pages = async () => (await (await fetch(`${http}/json/list`)).json()).filter(({ type }) => type === 'page');
  return { ws, http, folder, pages, close, [Symbol.asyncDispose]: close };
}

export const redirect = (location) => (_request, response) => response.writeHead(302, { location }).end();
