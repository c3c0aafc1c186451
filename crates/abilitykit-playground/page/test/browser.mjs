// Serves the built page from a folder of a plain static host, and opens it in a headless Chromium.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

export const SITE = process.env.PLAYGROUND_SITE ?? "../../../target/playground";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export async function start() {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-quic"],
  });
  const server = createServer(async (request, response) => {
    const name = request.url === "/play/" ? "index.html" : basename(request.url);
    const isThere = request.url.startsWith("/play/") && existsSync(join(SITE, name));
    if (!isThere) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" });
    return response.end(await readFile(join(SITE, name)));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    browser,
    url: `http://127.0.0.1:${server.address().port}/play/`,
    stop: () => browser.close().finally(() => server.close()),
  };
}

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const folders = process.env.PATH.split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? paths.find(existsSync);
  if (!found) throw new Error("this needs Chromium on the PATH, or its path in CHROMIUM");
  return found;
}

/** Types over the first number or quoted text in the editor that is `old`. */
export async function retype(page, old, text) {
  const token = page.locator(".cm-line span").getByText(old, { exact: true }).first();
  await page.locator(".cm-content").focus();
  await token.evaluate((element) => getSelection().selectAllChildren(element));
  await page.keyboard.insertText(text);
}
