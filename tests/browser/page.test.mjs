// Publishes a page, plays it in Chromium as a tester would, and replays what comes back on the desktop.
//
//   cargo build --features web
//   npm install --prefix tests/browser --no-package-lock
//   node --test tests/browser/page.test.mjs
//
// TOWERLAB names another binary, and CHROMIUM a browser that is not on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const project = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "towerlab-"));
after(() => rmSync(folder, { recursive: true }));

const LEVEL = project("tests/browser/level.ron");
const NAME = "Dice </title></script><b>& fans</b>";
const PAGE = join(folder, "game.html");
const binary = process.env.TOWERLAB ?? project("target/debug/towerlab");
const towerlab = (...words) => JSON.parse(execFileSync(binary, [...words, "--json"], { maxBuffer: 1e8 }));
towerlab("publish", LEVEL, "--out", PAGE);

// The game is one canvas, so its controls are known by their places.
const DESKTOP = {
  context: { viewport: { width: 1000, height: 600 } },
  cards: [[760, 44], [852, 44]],
  callWave: [640, 28],
  send: [655, 576],
  tile: (x, y) => [57 + 66 * x, 171 + 66 * y],
};
const PHONE = {
  context: { viewport: { width: 740, height: 340 }, hasTouch: true, isMobile: true },
  cards: [[552, 86], [624, 86]],
  callWave: [680, 21],
  menu: [25, 21],
  tile: (x, y) => [29 + 50 * x, 91 + 50 * y],
};

async function open(t, device, flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync), args: flags });
  const page = await browser.newPage({ ...device.context, permissions: ["clipboard-read", "clipboard-write"] });
  page.setDefaultTimeout(180_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(`it asked for ${request.url()}`));
  t.after(async () => {
    await browser.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(pathToFileURL(PAGE).href);
  const frames = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const press = async (...places) => {
    for (const [x, y] of places) {
      await frames();
      await (device.context.hasTouch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
      await frames();
    }
  };
  const button = (name) => page.getByRole("button", { name, exact: true }).click();
  return { page, press, button };
}

const ended = (page) => page.waitForFunction(() => games.all().some((game) => game.end.how !== "abandoned"));

async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), button("Download")]);
  const path = join(folder, file.suggestedFilename());
  await file.saveAs(path);
  return { path, games: readFileSync(path, "utf8").trim().split("\n").map((line) => JSON.parse(line)) };
}

// Follows the recording as a plain plan, which knows nothing of how it ended in the browser.
function replay({ seed, steps }) {
  const value = (it) => (Array.isArray(it) ? `(${it})` : JSON.stringify(it));
  const fields = (it) => Object.entries(it).map(([name, field]) => `${name}: ${value(field)}`);
  const action = (it) => (it === "CallWave" ? it : Object.entries(it).map(([name, of]) => `${name}(${fields(of)})`));
  const plan = join(folder, "plan.ron");
  writeFileSync(plan, `(version: 2, seed: ${seed}, steps: [${steps.map((it) => `(tick: ${it.tick}, action: ${action(it.action)})`)}])`);
  const [result] = towerlab("simulate", LEVEL, "--plan", plan, "--runs", "1", "--seed", `${seed}`).results;
  const how = result.wins ? "won" : "lost";
  return { tick: Math.round(result.seconds.mean * 60), how, gold: result.gold.mean, lives: result.lives.mean };
}

const kinds = (game) => game.steps.map(({ action }) => (action === "CallWave" ? action : Object.keys(action)[0]));

test("a game played with the mouse outlasts a reload, and replays natively to the same end", async (t) => {
  const { page, press, button } = await open(t, DESKTOP);
  const { cards, tile } = DESKTOP;
  await button("Play");
  assert.deepEqual([await page.title(), await page.locator("h1").textContent()], [NAME, NAME]);
  await press(cards[0], tile(2, 1), tile(5, 3), cards[1], tile(4, 0), DESKTOP.callWave);
  await page.waitForFunction(() => games.all()[0]?.end.tick > 120);

  await page.reload();
  await button("Continue");
  await press(tile(8, 2), tile(6.3, 2.1));
  for (const key of ["]", "]", "]", "Space"]) await page.keyboard.press(key);
  await ended(page);

  await press(DESKTOP.send);
  await page.getByLabel("Nickname").fill("Test script");
  await page.getByLabel("How was your last game?").fill("Played by a script. <i>難しい</i>");
  const { games } = await download(page, button);
  const [game] = games;
  assert.deepEqual([games.length, game.attempt, game.rewound, game.level], [1, 1, false, NAME]);
  assert.deepEqual([game.nickname, game.remark], ["Test script", "Played by a script. <i>難しい</i>"]);
  assert.deepEqual(kinds(game).slice(0, 4), ["Build", "Build", "Build", "CallWave"]);
  assert.deepEqual(game.steps[1].action, { Build: { tower: "fan", at: [5, 3] } });
  assert.deepEqual(replay(game), game.end);

  await button("Copy as text");
  await page.getByText("Copied.").waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^BEGIN-TOWERLAB-GAME-/);
});

test("a phone builds by touch, and a game that is given up is kept too", async (t) => {
  const { page, press, button } = await open(t, PHONE);
  await button("Play");
  await press(PHONE.cards[1], PHONE.tile(3, 3), PHONE.menu);
  await button("Start over");
  await press(PHONE.cards[0], PHONE.tile(7, 1), PHONE.callWave, PHONE.menu);
  await button("Send my games");
  const { games } = await download(page, button);
  assert.deepEqual(games.map((game) => [game.attempt, game.end.how, game.steps[0].action.Build, game.steps.length]), [
    [1, "abandoned", { tower: "mortar", at: [3, 3] }, 1],
    [2, "abandoned", { tower: "fan", at: [7, 1] }, 2],
  ]);
});

test("a browser without WebGL is told so", async (t) => {
  const { page } = await open(t, DESKTOP, ["--disable-3d-apis"]);
  await page.getByText("This game needs WebGL").waitFor();
});

test("the whole campaign fits in 5 MB", () => {
  const page = join(folder, "tour.html");
  towerlab("publish", project("levels/campaigns/grand-tour.ron"), "--out", page);
  assert.ok(statSync(page).size <= 5e6, `${statSync(page).size} bytes`);
});
