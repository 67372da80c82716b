// The people at the pages: a supervisor whose board is never reloaded, and operators who check in.
import { launchBrowser } from '../browser.mjs';

export const SUPERVISOR = 'sup-1';
export const PASSWORD = 'a board that stays open';
export const PIN = '481952';
const LONGEST_WAIT_MS = 120_000;
/** Each view's address, and an element that shows it has opened. */
const VIEWS = [
  ['view=alarms', 'nav [aria-current]:has-text("Alarms")'],
  ['view=cover', 'main table'],
  ['view=report', 'nav [aria-current]:has-text("Report")'],
  ['view=voice', '[aria-label=Sleepiness] table'],
  ['console=desk-1', '[aria-label=Shifts]'],
];

/** What goes wrong on the page is added to `failures`. */
export async function openBoard(origin, failures) {
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(LONGEST_WAIT_MS);
  page.on('pageerror', (error) => failures.add(`the page threw: ${error.message}`));
  await page.goto(origin);
  await page.getByLabel('Name').fill(SUPERVISOR);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.locator('.tile').waitFor();
  page.on('load', () => failures.add('the page was loaded again'));
  let updates = 0;
  let receivedBytes = 0;
  page.on('response', (response) => {
    receivedBytes += Number(response.headers()['content-length'] ?? 0);
    if (!response.ok()) failures.add(`${new URL(response.url()).pathname} answered ${response.status()}`);
    else if (response.url().includes('/api/room')) updates++;
  });
  const [ofPage, ofBrowser] = [await page.context().newCDPSession(page), await browser.newBrowserCDPSession()];

  async function show(route, selector) {
    await page.evaluate(`location.hash = '${route}'`);
    // A locator, since an element's handle would keep it in memory.
    await page.locator(selector).first().waitFor();
  }

  return {
    updates: () => updates,
    /** Waits for the overview to give this person's estimate as current. */
    showsAtWork: (operator) => show('', `.tile:has(.who:text("${operator}")) .kss`),
    openView: (turn) => show(...VIEWS[turn % VIEWS.length]),
    read: (path) => page.evaluate(async (url) => (await fetch(url)).json(), path),
    async measure() {
      await show('', '.tile');
      await ofPage.send('HeapProfiler.collectGarbage');
      const { usedSize } = await ofPage.send('Runtime.getHeapUsage');
      const { nodes, jsEventListeners } = await ofPage.send('Memory.getDOMCounters');
      const { processInfo } = await ofBrowser.send('SystemInfo.getProcessInfo');
      const renderers = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
      return { heapBytes: usedSize, nodes, listeners: jsEventListeners, renderers, receivedBytes };
    },
    close: () => browser.close(),
  };
}

/** Gives a function that sends a check-in as that person's page does, and throws if it is refused. */
export async function operatorPage(origin, id) {
  async function post(path, body, cookie = '') {
    const request = { method: 'POST', headers: { origin, cookie, connection: 'close' }, body: JSON.stringify(body) };
    const response = await fetch(`${origin}/operator/api/${path}`, request);
    const answer = await response.text();
    if (!response.ok) throw new Error(`${id}'s ${path} was refused: ${answer}`);
    return response;
  }
  const [cookie] = (await post('sign-in', { id, pin: PIN })).headers.getSetCookie();
  return (answers) => post('check-in', answers, cookie.split(';')[0]);
}
