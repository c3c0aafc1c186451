// Takes the manual's picture, and shrinks it with `pngquant`. The Inter and JetBrains Mono fonts
// should be installed. Build the page first, with `cargo xtask playground --test`.

import { execFileSync } from "node:child_process";
import { retype, start } from "./browser.mjs";

const FILE = "../../../docs/images/playground.png";

const { browser, url, stop } = await start();
const page = await browser.newPage({
  viewport: { width: 1360, height: 820 },
  deviceScaleFactor: 1.5,
  colorScheme: "dark",
  reducedMotion: "reduce",
});
await page.goto(url);
await page.locator(".stat").first().waitFor();
await retype(page, "52", "64");
await page.locator(".ghost").first().waitFor();
await page.getByRole("slider").fill("7");
await page
  .locator("[role=option]", { hasText: /firebolt.*health/ })
  .first()
  .click();
await page.mouse.move(0, 0);
await page.waitForTimeout(2000);
await page.screenshot({ path: FILE });
await stop();
execFileSync("pngquant", ["--force", "--nofs", "--strip", "--output", FILE, FILE]);
