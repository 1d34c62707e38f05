// @ts-check
const assert = require("node:assert/strict");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const [folder, executablePath] = process.argv.slice(2);

/** @param {import("playwright-core").Page} page */
async function playThrough(page) {
  /** @param {string} name */
  const open = (name) => page.goto(pathToFileURL(`${folder}/${name}.html`).href);
  /** @param {string} keys */
  const press = async (keys) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  /** @param {string} name */
  const photograph = async (name) => {
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await page.screenshot({ path: `${folder}/${name}.png`, fullPage: true });
  };

  await open("whole");
  await press("Tab Tab Tab Tab Tab Tab ArrowRight ArrowRight Enter ArrowRight Enter");
  assert.equal(await page.textContent("#line"), "Played: 5, 2");
  assert.equal(await page.textContent("#moves .win"), "1 ★▲ One wins in 5");
  assert.equal(await page.textContent("#moves .draw"), "8● a draw");
  await photograph("whole");
  await press("Backspace");
  assert.equal(await page.textContent("#line"), "Played: 5");
  await press("Home Enter Enter Enter Enter Enter Enter Enter");
  assert.equal(await page.textContent("#status"), "The game is over: One has won.");
  await page.click("#restart");
  await page.uncheck("#shown");
  assert.equal(await page.textContent("#moves"), "123456789");
  assert.equal(await page.textContent("#status"), "One to move.");

  await open("cut");
  await page.click("#moves button:last-child");
  assert.match(await page.innerText("main"), /cut at 1 ply[^]*mirrored or turned[^]*stops here/);
  await photograph("cut");

  await open("markup");
  assert.equal(await page.textContent("#board"), "</script><img src=x>");
  assert.match(await page.innerText("#moves"), /^&lt;w/);
  assert.equal(await page.locator("img").count(), 0);
  await photograph("markup");
}

async function main() {
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage({ viewport: { width: 320, height: 640 }, offline: true });
    /** @type {string[]} */
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => complaints.push(message.text()));
    await playThrough(page);
    assert.deepEqual(complaints, []);
  } finally {
    await browser.close();
  }
  console.log("The pages work in Chromium.");
}

main();
