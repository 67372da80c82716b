import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** The machine's Chromium, which can reach loopback alone. */
export const launchBrowser = () =>
  chromium.launch({
    executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    args: ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
