// The machine's Chromium, on the page of a scratch world.
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { machineProgram } from '../support/machine.ts';

const FLAGS = [
  '--disable-gpu',
  '--disable-lcd-text',
  '--disable-quic',
  '--disable-background-networking',
];

/** A new server's one-time link. */
export async function linkOf(w, options) {
  const { code, stdout, stderr } = await w.cli(['ui', '--no-open', '--json'], options);
  assert.equal(code, 0, stdout + stderr);
  assert.match(stdout, /^\{"url":"[^"]+"\}\n$/);
  return JSON.parse(stdout).url;
}

/** A browser whose profile, home and temp folder lie in `folder` of the world. The world's end ends it too. */
export async function openBrowser(w, { folder = 'browser', ...options } = {}) {
  const home = join(w.root, folder);
  mkdirSync(home, { recursive: true });
  const context = await chromium.launchPersistentContext(join(home, 'profile'), {
    executablePath: machineProgram('chromium'),
    args: FLAGS,
    env: { HOME: home, TMPDIR: w.tmp, PATH: w.env.PATH },
    artifactsDir: join(home, 'artifacts'),
    viewport: { width: 1280, height: 800 },
    ...options,
  });
  const faults = [];
  context.on('weberror', (error) => faults.push(error.error().stack));
  context.on('console', (message) => {
    if (/Content Security Policy|Trusted/.test(message.text())) faults.push(message.text());
  });
  return { context, page: context.pages()[0], faults, home };
}

/** Opens the link, and gives the ways in which a person gets around. */
export async function openPage(w, options) {
  const browser = await openBrowser(w, options);
  const { page } = browser;
  const url = await linkOf(w);
  await page.goto(url);
  await page.locator('nav').waitFor();
  const { origin } = new URL(url);
  const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
  return {
    ...browser,
    url,
    origin,
    press,
    visit: (address) => page.goto(`${origin}/#/${address}`),
    confirm: (name) => press(name, page.getByRole('dialog')),
    /** The call begins only once the browser has told the page that its dialog has closed. */
    async callEnds() {
      await page.locator('dialog').waitFor({ state: 'detached' });
      await page.locator('body[aria-busy=false]').waitFor();
    },
    sees: (text, selector = 'main') => page.locator(selector).getByText(text).first().waitFor(),
  };
}
