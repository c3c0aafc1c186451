// Prints how long each example takes from a keystroke to the frame that shows its new plot,
// and the processor time of the page's thread and its workers, which a busy machine changes less.
// Build the page first, with `cargo xtask playground --test`.

import { retype, start } from "./browser.mjs";

/** For each example, a number in its first file that moves the plot. */
const NUMBERS = { buff: 4, poison: 6, gear: 2, pipeline: 200, duel: 52, raid: 35 };
const EDITS = 21;

const { browser, url, stop } = await start();
const page = await browser.newPage({
  viewport: { width: 1440, height: 880 },
  reducedMotion: "reduce",
});
for (const [example, number] of Object.entries(NUMBERS)) {
  await page.goto("about:blank");
  await page.goto(`${url}#example=${example}`);
  await page.locator(".stat").first().waitFor();
  const times = [];
  await browser.startTracing(page, { categories: ["toplevel"] });
  for (let edit = 0; edit < EDITS; edit++) {
    const watch = await page.evaluateHandle(watchOneEdit);
    await retype(page, String(number + edit / 1000), String(number + (edit + 1) / 1000));
    times.push(await watch.evaluate(({ time }) => time));
  }
  const work = Math.round(processorMs(JSON.parse(await browser.stopTracing())) / EDITS);
  times.sort((a, b) => a - b);
  const [median, slowest] = [times[EDITS >> 1], times.at(-1)].map(Math.round);
  console.log(
    `${example.padEnd(9)} median ${median} ms, slowest ${slowest} ms, processor ${work} ms`,
  );
}

await stop();

function processorMs({ traceEvents }) {
  const threads = traceEvents
    .filter(
      ({ name, args }) => name === "thread_name" && /RendererMain|DedicatedWorker/.test(args.name),
    )
    .map(({ tid }) => tid);
  return traceEvents
    .filter(({ name, tid }) => name === "ThreadControllerImpl::RunTask" && threads.includes(tid))
    .reduce((sum, { tdur = 0 }) => sum + tdur / 1000, 0);
}

/** Runs in the page. */
function watchOneEdit() {
  const time = new Promise((resolve) => {
    let typed;
    addEventListener("beforeinput", (event) => (typed = event.timeStamp), { once: true });
    const observer = new MutationObserver(() => {
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - typed));
    });
    observer.observe(document.querySelector(".plot"), { subtree: true, attributeFilter: ["d"] });
  });
  return { time };
}
