import type { Locator, Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { scratchFolder } from '../support/folders.js';
import { longNamedSite } from '../support/long-names.js';
import { mosquitto } from '../support/mosquitto.js';
import { addAccount, signIn } from '../support/operator-page.js';
import { freePort, startAgent, subscribe, until } from '../support/service.js';

const openPage = useBrowser();
const SCREENS = {
  wall: { width: 1920, height: 1080 },
  tablet: { width: 820, height: 1180 },
  phone: { width: 390, height: 844 },
};

const shows = (place: Locator, text: string | RegExp) =>
  place.filter({ hasText: text }).first().waitFor({ timeout: 55_000 });
const tileOf = (page: Page, desk: string) => page.locator(`.tile[data-console="${desk}"]`);
const listOf = (page: Page, name: string) => page.getByRole('region', { name });

/** A real agent for the whole site, and its board on a wall. */
async function openBoard({ settings, files }, more = {}) {
  const [port, { url }] = await Promise.all([freePort(), mosquitto()]);
  const folder = scratchFolder(files);
  const agent = startAgent(folder, { ...settings, ...more, mqtt: { url }, web: { port } });
  await until(() => agent.stderr.includes('Serving the board'));
  const page = await openPage(`http://127.0.0.1:${port}`, { viewport: SCREENS.wall });
  await until(async () => (await page.locator('.tile[data-quality]').count()) === settings.consoles.length);
  return { page, broker: url, stateDir: `${folder}/state` };
}

/** Each tile's label under its heading, and the names that reach outside their tile, once the layout has settled. */
const readTiles = (page: Page) =>
  page.evaluate(async () => {
    const tiles = [...document.querySelectorAll<HTMLElement>('.tile')];
    for (const tile of tiles) tile.style.contentVisibility = 'visible';
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const isCut = (name: Element) => {
      const range = document.createRange();
      range.selectNodeContents(name);
      const [text, box] = [range.getBoundingClientRect(), name.closest('.tile').getBoundingClientRect()];
      return text.left < box.left || text.right > Math.min(box.right, innerWidth) || text.bottom > box.bottom;
    };
    const area = document.querySelector('.grid-area');
    return {
      labels: [...document.querySelectorAll('.tile h3')].map(
        (label) => `${label.closest('.area').querySelector('h2')?.textContent} ${label.textContent}`,
      ),
      cut: [...document.querySelectorAll('.tile :is(h3, .who)')].filter(isCut).map((name) => name.textContent),
      scrolls: area.scrollHeight > area.clientHeight,
    };
  });

it.each([
  [3, true],
  [40, true],
  [200, false],
])('tells %i long-named consoles apart on every screen (areas: %s)', async (count, withAreas) => {
  const { page } = await openBoard(longNamedSite(count, { withAreas }));
  await shows(page.locator('.grid'), /Cat/);
  for (const [screen, viewport] of Object.entries(SCREENS)) {
    await page.setViewportSize(viewport);
    for (const size of count === 40 ? ['large', 'medium', 'small', 'fit'] : ['fit']) {
      await page.getByLabel('Tile size').selectOption(size);
      const { labels, cut, scrolls } = await readTiles(page);
      expect([screen, size, new Set(labels).size, cut]).toEqual([screen, size, count, []]);
      if (screen !== 'wall' || size !== 'fit') continue;
      expect(scrolls).toBe(false);
      expect(await page.locator('.area h2').count()).toBe(withAreas && count > 3 ? 10 : 0);
      if (count <= 40) await shows(tileOf(page, 'desk-1'), 'Senior Panel Operator No. 1001');
    }
  }
});

it('keeps an ordinary night calm but not clear, sets apart whoever is worse, and gives exact times', async () => {
  const site = longNamedSite(12, { hour: 4, shortOfSleep: 1 });
  site.settings.consoles.push({ id: 'desk-13', name: 'Flare', area: 'Offsites' });
  site.files['roster.csv'] += `\n${site.shift('op-13', 'desk-13', 1 + 40 / 60, 9)}`;
  const { page, stateDir } = await openBoard(site, { levels: { elevated: 5, high: 7, severe: 7.5 } });
  await shows(tileOf(page, 'desk-2'), /\+\d\.\d above roster/);

  // Brightness alone, which is all that a colour-blind eye or a far one has.
  for (const theme of ['light', 'dark']) {
    await page.getByLabel('Theme').selectOption(theme);
    const brightness = (desk: string) =>
      tileOf(page, desk).evaluate((tile) => Number(getComputedStyle(tile).backgroundColor.match(/\d+/g)[1]));
    await until(async () => (await brightness('desk-1')) > 128 === (theme === 'light'));
    expect(Math.abs((await brightness('desk-2')) - (await brightness('desk-1')))).toBeGreaterThan(150);
  }
  const grounds = await page
    .locator('.tile .level')
    .evaluateAll((all) => all.map((mark) => `${mark.textContent} ${getComputedStyle(mark).backgroundColor}`));
  expect(grounds.filter((ground) => ground === 'Elevated rgba(0, 0, 0, 0)')).toHaveLength(11);

  const now = listOf(page, 'Needs attention now');
  expect(await now.locator('.row').allTextContents()).toEqual([expect.stringMatching(/No\. 1002.*above roster/)]);
  await now.getByRole('button', { name: '11 elevated, as the roster predicts' }).click();
  await until(async () => (await now.locator('.row').count()) === 12);

  await page.getByLabel('Tile size').selectOption('large');
  await shows(tileOf(page, 'desk-2'), 'Severe now, shift to 06:10');
  await shows(tileOf(page, 'desk-13'), 'Next: op-13, at 05:40');
  // The notice of severe sleepiness stands, but its time has come.
  expect(await listOf(page, 'Later this shift').textContent()).not.toContain('Severe sleepiness');
  await page.getByRole('link', { name: /Alarms/ }).click();
  await shows(listOf(page, 'Notices'), 'Severe sleepiness is predicted');

  await addAccount(stateDir, 'op-1');
  await page.goto(new URL('/operator', page.url()).href);
  await signIn(page, 'op-1');
  await shows(page.locator('main'), 'Your shift ends at 06:10.');
});

it('lists for later only those at a shared console who will still be there', async () => {
  const site = longNamedSite(1, { hour: 1 });
  const night = (operator: string, hours: number) =>
    [-168, 0, 168].map((at) => site.shift(operator, 'desk-1', at - 3, at + hours));
  site.files['roster.csv'] = ['operator,start,end,console', ...night('stays', 6), ...night('leaves', 2.2)].join('\n');
  const { page } = await openBoard(site, { levels: { elevated: 5.5, high: 6.1 } });
  const later = listOf(page, 'Later this shift');
  await shows(later, /stays.*high at/);
  const [{ estimate, others }] = (await (await fetch(new URL('/api/room', page.url()))).json()).tiles;
  expect([estimate, ...others].find(({ operator }) => operator === 'leaves').minutesToHigh).toBeGreaterThan(0);
  expect(await later.textContent()).not.toContain('leaves');
});

it('has room for many alarms, finds anyone, and does not hang an alarm on the relief', async () => {
  const site = longNamedSite(40, { shortOfSleep: 35 });
  site.settings.operators[0].name = 'José (day panel)';
  site.settings.operators.push({ id: 'relief', name: 'José (relief panel)' });
  const { page, broker } = await openBoard(site, { commands: { allow: ['sign-in'] } });
  const now = listOf(page, 'Needs attention now');
  await shows(now, '35 alarms');
  const inSight = await now.evaluate((list) => {
    const { bottom } = list.getBoundingClientRect();
    return [...list.querySelectorAll('.alarm')].filter((card) => card.getBoundingClientRect().bottom <= bottom).length;
  });
  expect(inSight).toBeGreaterThanOrEqual(7);

  await page.setViewportSize(SCREENS.phone);
  await until(async () => (await now.locator('.alarm').count()) === 2);
  const first = await page.locator('.tile').first().boundingBox();
  expect(first.y + first.height).toBeLessThan(SCREENS.phone.height);
  await now.getByRole('button', { name: /and \d+ more/ }).click();
  await until(async () => (await now.locator('.alarm').count()) === 35);
  await page.setViewportSize(SCREENS.wall);

  const search = page.getByLabel('Find a console or operator');
  await search.fill('jose');
  await shows(page.locator('.toolbar'), '1 of 40 consoles');
  await page.getByRole('list', { name: 'Found' }).getByRole('link', { name: 'José (relief panel)' }).click();
  await shows(page.locator('.heading'), 'not at a console');
  await page.goBack();
  await shows(page.locator('.toolbar'), '1 of 40 consoles');
  expect(await search.inputValue()).toBe('jose');
  await page.getByRole('button', { name: 'Show all' }).click();

  const tile = tileOf(page, 'desk-2');
  await tile.and(page.locator('.alarmed')).waitFor();
  const relieve = { action: 'sign-in', operator: 'relief', time: new Date().toISOString() };
  await (await subscribe(broker)).client.publishAsync('midwatch/plant/desk-2/command', JSON.stringify(relieve));
  await shows(tile, /José \(relief panel\).*Alarm for someone not here/);
  expect(await tile.getAttribute('class')).not.toContain('alarmed');
  await page.getByLabel('Tile size').selectOption('large');
  await shows(tile, 'Alarm for Senior Panel Operator No. 1002, who is not here');
  await page.getByLabel('Tile size').selectOption('small');
  await tile.getByRole('img', { name: 'for someone not here' }).waitFor();
  await shows(now, '35 alarms');
});
