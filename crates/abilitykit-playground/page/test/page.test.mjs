// Uses the built page as a designer would. No test may raise an error or ask another site.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { SITE, retype, start } from "./browser.mjs";

const { browser, url, stop } = await start();
after(stop);

/** A test in a new browser profile. Unless it says otherwise, runs are shown at their end. */
function scene(name, hash, steps, options = {}) {
  test(name, async (t) => {
    const profile = await browser.newContext({ reducedMotion: "reduce", ...options });
    t.after(() => profile.close());
    // Every wait is for a condition. This only ends a test that has failed.
    profile.setDefaultTimeout(120_000);
    const faults = [];
    profile.on("weberror", (error) => faults.push(error.error().message));
    profile.on("console", (line) => line.type() === "error" && faults.push(line.text()));
    profile.on("request", (sent) => sent.url().startsWith(url) || faults.push(sent.url()));
    const page = await profile.newPage();
    await page.goto(url + hash);
    await steps(page, t);
    assert.deepEqual(faults, []);
  });
}

const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const tab = (page, name) => page.getByRole("tab", { name }).click();
const link = (json) => `#share=${gzipSync(JSON.stringify(json)).toString("base64url")}`;
const shared = (text) => link({ title: "Shared", files: [{ name: "a.ron", text }] });

function upload(page, files, within = ".top") {
  const picked = Object.entries(files).map(([name, content]) => {
    return { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
  });
  return page.locator(`${within} input[type=file]`).setInputFiles(picked);
}

async function ownProjects(page) {
  await press(page, "Gallery");
  await page.getByRole("dialog").waitFor();
  const titles = await page.locator(".own strong").allTextContents();
  await page.keyboard.press("Escape");
  return titles;
}

test("it loads under 1.5 MB compressed", async (t) => {
  const files = (await readdir(SITE)).map((name) => readFile(join(SITE, name)));
  const size = (await Promise.all(files)).reduce((sum, file) => sum + gzipSync(file).length, 0);
  t.diagnostic(`${size} bytes with gzip`);
  assert.ok(size < 1_500_000);
});

scene(
  "it opens on a fight that is running",
  "",
  async (page) => {
    await page.addInitScript(() => {
      window.shown = new Set();
      const note = () => window.shown.add(document.querySelector("[type=range]")?.value);
      new MutationObserver(note).observe(document, { childList: true, subtree: true });
    });
    await page.reload();
    await sees(page, ".actor", /pyromancer.*health (?!800)[\d.]+ \/ 800/);
    assert.ok(await page.evaluate(() => window.shown.has("0")));
  },
  { reducedMotion: "no-preference" },
);

scene("every example in the gallery plays", "", async (page) => {
  const actors = ["scout", "adder", "squire", "golem", "warden", "wyrm"];
  for (const [index, actor] of actors.entries()) {
    await press(page, "Gallery");
    await sees(page, ".cards", "One buff");
    assert.equal(await page.locator(".cards a").count(), actors.length);
    await page.locator(".cards a").nth(index).click();
    await sees(page, ".actor", actor);
    await sees(page, ".problems", "No problems");
  }
});

scene("an edit changes the result, and survives a reload", "#example=buff", async (page) => {
  await sees(page, ".log .chip", "2/2");
  await retype(page, "0.4", "0.5");
  await sees(page, ".log .chip", "1/2");
  await page.locator(".ghost").waitFor();
  await page.reload();
  await tab(page, "Expectations");
  await sees(page, ".expectations .bad p", "450");
});

scene(
  "a moment shows stats and effects, and a stat its breakdown",
  "#example=poison",
  async (page) => {
    await page.getByRole("slider").fill("4.5");
    await sees(page, ".actor", /scout.*health 164 \/ 200.*venom ×3 4.5 s/);
    await press(page, "speed 210");
    await sees(page, ".breakdown", /300.*venom.*210/s);
    await page.getByRole("option", { name: /8\.00.*venom.*refused/ }).click();
    await sees(page, ".tree .refused", "immune");

    await page.goto(`${url}#example=duel`);
    await sees(page, ".actor", "warden");
    await page.getByRole("slider").fill("1");
    await sees(page, ".actor", /warden.*cleave · windup/);
  },
);

scene("a hit shows its tree, by the keyboard too", "#example=pipeline", async (page) => {
  await page.getByRole("option", { name: /scorch/ }).click();
  await sees(page, ".tree", /scorch.*mitigate.*0\.4.*absorb.*wound/s);
  await page.keyboard.press("ArrowDown");
  await sees(page, ".why h3", "slash at 3.00 s");
  await press(page, "Enlarge");
  await page.locator(".plot").waitFor({ state: "hidden" });
  await page.getByRole("tab", { name: "Combat log" }).press("ArrowRight");
  await page.getByRole("listbox", { name: "Events" }).waitFor();
});

scene("an error shows in its place, with a fix and completions", "#example=buff", async (page) => {
  await sees(page, ".actor", "scout");
  await retype(page, "PercentAdd", "PercentAd");
  await sees(page, ".cm-lintRange-error", /^PercentAd$/);
  await sees(page, ".notice", "last run that worked");
  await page.locator(".cm-lintRange-error").hover();
  await page.locator(".cm-diagnosticAction").click();
  await sees(page, ".problems", "No problems");

  await retype(page, "PercentAdd", "Over");
  await page.keyboard.press("Control+Space");
  await page.getByRole("option", { name: /Override/ }).click();
  await sees(page, ".cm-line", "op: Override,");
  await page.locator(".cm-line", { hasText: "duration: 4" }).hover({ position: { x: 150, y: 8 } });
  await sees(page, ".doc", /seconds/);
});

scene("an edit to a table reaches the rules", "#example=gear", async (page) => {
  await sees(page, ".actor", "power 181.5");
  await tab(page, "items.csv");
  await retype(page, "25", "45");
  await sees(page, ".actor", "power 211.5");
});

scene("balance shows what an edit changed, and can be stopped", "#example=duel", async (page) => {
  await tab(page, "Balance");
  await page.getByLabel("Runs", { exact: true }).selectOption("100");
  await sees(page, ".study", /Run.*100 played/);
  await sees(page, ".abilities", /health drained.*cleave/);
  await retype(page, "52", "520");
  await sees(page, ".share", /steel100%.*▲/);
  await sees(page, ".length", "▼");

  await page.getByLabel("Runs", { exact: true }).selectOption("100000");
  await page.waitForFunction(() => document.querySelector("progress").value > 100);
  const ended = Promise.any(page.workers().map((worker) => once(worker, "close")));
  await press(page, "Stop");
  await ended;
  await page.getByRole("button", { name: "Run", exact: true }).waitFor();
  assert.ok(Number(await page.locator("progress").getAttribute("value")) < 100_000);
});

scene("it works by the keyboard alone", "#example=buff", async (page) => {
  const tabTo = async (selector) => {
    for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
      assert.ok(presses < 40, `Tab does not reach ${selector}`);
      await page.keyboard.press("Tab");
    }
  };
  await sees(page, ".actor", "speed 300");
  await tabTo(".cm-content");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("x");
  await sees(page, ".problems .error", "sprint.ron:23");
  await page.keyboard.press("Control+z");
  await sees(page, ".problems", "No problems");
  await tabTo("[type=range]");
  await page.keyboard.press("Home");
  for (const key of ["PageUp", "PageUp"]) await page.keyboard.press(key);
  await sees(page, ".actor", "speed 420");
  await tabTo(".stat");
  await page.keyboard.press("Enter");
  await sees(page, ".stat[aria-pressed=true]", "speed");
  await sees(page, ".breakdown", /sprint.*420/);
  await tabTo("[aria-label=Gallery]");
  await page.keyboard.press("Enter");
  await tabTo(".cards a[href$=poison]");
  await page.keyboard.press("Enter");
  await sees(page, ".actor", "adder");
});

scene(
  "the scenario that is shown in the editor plays",
  link({
    title: "Two",
    files: ["first", "second"].map((name) => {
      return { name: `${name}.ron`, text: `(rules: (), actors: { "${name}": () }, steps: [])` };
    }),
  }),
  async (page) => {
    await sees(page, ".actor", "first");
    await tab(page, "second.ron");
    await sees(page, ".actor", "second");
  },
);

scene(
  "a link shares the files, and no link or example loses work",
  "#example=buff",
  async (page) => {
    await retype(page, "300", "333");
    await press(page, "Share");
    const address = await page.getByRole("textbox", { name: "Link" }).inputValue();
    await page.keyboard.press("Escape");
    await retype(page, "333", "444");
    await page.getByLabel("Project title").fill("Mine");

    await page.goto(address);
    await sees(page, ".actor", "speed 333");
    await page.goto(`${url}#example=buff`);
    await sees(page, ".actor", "speed 300");
    await retype(page, "300", "555");
    assert.deepEqual(await ownProjects(page), ["One buff", "Mine"]);
    await press(page, "Gallery");
    await page.getByRole("link", { name: "Mine" }).click();
    await sees(page, ".actor", "speed 444");
  },
);

scene("two tabs on one project both keep their work", "#example=buff", async (page) => {
  await page.getByLabel("Project title").fill("Start");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await other.getByLabel("Project title").fill("Second");
  await page.waitForFunction(() => JSON.stringify(localStorage).includes("Second"));
  await page.getByLabel("Project title").fill("First");
  assert.deepEqual(await ownProjects(page), ["First", "Second"]);
});

scene(
  "full storage gives a warning, and the work stays in reach",
  "#example=buff",
  async (page) => {
    await page.evaluate(() => {
      Storage.prototype.setItem = () => {
        throw new DOMException("full", "QuotaExceededError");
      };
    });
    await retype(page, "300", "333");
    await sees(page, ".notice", "Download your work");
    await page.goto(`${url}#example=poison`);
    assert.deepEqual(await ownProjects(page), ["One buff"]);
  },
);

scene("files are downloaded, opened, added and renamed", "#example=gear", async (page) => {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  await upload(page, { "gear.zip": await readFile(await download.path()) });
  await page.waitForURL(/#work=/);
  await sees(page, ".saved", "Saved");

  await tab(page, "growth.csv");
  await press(page, "Rename or delete this file");
  await page.getByLabel("File name").fill("items.csv");
  await press(page, "Rename");
  await sees(page, "dialog [role=alert]", "two files would be called “items.csv”");
  await page.getByLabel("File name").fill("old.csv");
  await press(page, "Rename");
  await sees(page, ".problems", "growth.csv");

  await press(page, "Add a file");
  await upload(
    page,
    { "growth.csv": "\uFEFFGrowth;\r\n\r\nrank;power\r\n1;20\r\n10;80,0\r\n" },
    "dialog",
  );
  await sees(page, ".actor", "power 211.5");
  page.once("dialog", (question) => question.accept());
  await upload(page, { "growth.csv": "rank,power\n1,20\n10,100\n" });
  await sees(page, ".actor", "power 241.5");
  await sees(page, ".cm-line", "10,100");
  await upload(page, { "legacy.csv": [0x6e, 0xe9, 0x0a] });
  await sees(page, ".notice", "“legacy.csv” is not UTF-8");
});

const MARKUP = "<b id=made>x</b>";
const marked = `(
  rules: (pools: { "hp": (max: 9) }, effects: { "${MARKUP}": (duration: 5, changes: [(attribute: "hp", by: -1)]) }),
  actors: { "${MARKUP}": () },
  steps: [Apply(effect: "${MARKUP}", target: "${MARKUP}"), Advance(1)],
)`;
scene(
  "names stay text",
  link({ title: MARKUP, files: [{ name: `${MARKUP}.ron`, text: marked }] }),
  async (page) => {
    for (const part of [".source .tabs", ".actor h3", ".actor .chip", ".rows", ".tree"]) {
      await sees(page, part, MARKUP);
    }
    assert.equal(await page.locator("#made").count(), 0);
  },
);

scene("a damaged link gives a message, and the page goes on", "#share=H4sI", async (page) => {
  await sees(page, ".notice", "damaged or cut short");
  await sees(page, ".actor", "warden");
  for (const [hash, message] of [
    [link({ title: 1 }), "not a project"],
    [shared(" ".repeat(9_000_000)), "up to 200 files and 4 MB"],
    [link({ title: "", files: [{ name: "../a.ron", text: "" }] }), "not a file name"],
    ["#work=1-2", "not in this browser"],
  ]) {
    await page.goto(url + hash);
    await sees(page, ".notice", message);
  }
  await sees(page, ".actor", "warden");
});

const endless = `(
  rules: (effects: { "echo": (triggers: [(on: Apply, when: 1, apply: "echo")]) }),
  actors: { "cave": () },
  steps: [Apply(effect: "echo", target: "cave")],
)`;
scene("an endless rule gives a message, and the page goes on", shared(endless), async (page) => {
  await sees(page, ".notice", /a\.ron:4.*echo/s);
  await retype(page, "1", "0");
  await sees(page, ".actor", "cave");
  assert.equal(await page.locator(".notice").count(), 0);
});

const ticking = `(
  rules: (effects: { "drip": (period: 0.001, changes: [(attribute: "hp", by: -1)]) }, pools: { "hp": (max: 1e9) }),
  actors: { "roof": () },
  steps: [Apply(effect: "drip", target: "roof"), Advance(99999999)],
)`;
scene("endless ticks give a message, and the page goes on", shared(ticking), async (page) => {
  // Which limit comes first depends on the machine.
  await sees(page, ".notice", /2000000 events|stopped after 10 seconds/);
  await retype(page, "99999999", "6");
  await sees(page, ".log .more", "1,001 later lines left out");
});

scene("a worker that never answers is replaced", "#example=buff", async (page) => {
  await page
    .context()
    .route("**/worker.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
  await page.reload();
  await sees(page, ".notice", "stopped after 10 seconds");
  await page.context().unrouteAll();
  await retype(page, "300", "333");
  await sees(page, ".actor", "speed 333");
});

scene(
  "it fits a phone, and keeps the chosen theme",
  "",
  async (page) => {
    const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - 360);
    await sees(page, ".actor", "health");
    assert.equal(await overflow(), 0);
    await tab(page, "Balance");
    await sees(page, ".abilities", "cleave");
    assert.equal(await overflow(), 0);

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await press(page, "Switch between light and dark");
    await page.reload();
    assert.notEqual(await background(), light);
  },
  { viewport: { width: 360, height: 740 } },
);
