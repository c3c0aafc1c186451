// Usage: node build.mjs MODULE FOLDER [PORT]
// Writes the page and the WebAssembly module to FOLDER. With a port, it then serves them, and
// bundles the page again whenever it is loaded.

import { execFileSync } from "node:child_process";
import { copyFile, mkdir, readFile, readdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { context } from "esbuild";

const [module, folder, port] = process.argv.slice(2);

await mkdir(folder, { recursive: true });
await copyFile(module, join(folder, "engine.wasm"));
await writeFile(join(folder, "licenses.txt"), await licenses());

const bundler = await context({
  entryPoints: {
    index: "src/index.html",
    icon: "src/icon.svg",
    page: "src/main.tsx",
    style: "src/style/index.css",
    worker: "src/engine/worker.ts",
  },
  loader: { ".html": "copy", ".svg": "copy", ".ron": "text", ".csv": "text" },
  outdir: folder,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
await bundler.rebuild();

if (port) {
  await bundler.serve({ host: "127.0.0.1", port: Number(port), servedir: folder });
  console.log(`The playground is at http://127.0.0.1:${port}/ until you press Ctrl+C.`);
} else {
  await bundler.dispose();
  console.log(`The playground is in ${folder}`);
}

/** The notices of the packages and crates in the page, which their licences ask a copy to carry. */
async function licenses() {
  const notices = [...(await packages()), ...crates()].map(async ([name, home]) => {
    const files = (await readdir(home)).filter((file) => /^(licen[cs]e|copying)/i.test(file));
    const texts = await Promise.all(files.map((file) => readFile(join(home, file), "utf8")));
    return [`== ${name}`, ...texts].join("\n\n");
  });
  return (await Promise.all(notices)).join("\n\n");
}

async function packages() {
  const lock = JSON.parse(await readFile("package-lock.json", "utf8"));
  const bundled = Object.keys(lock.packages).filter((path) => path && !lock.packages[path].dev);
  return bundled.map((path) => [path.replace("node_modules/", ""), path]);
}

function crates() {
  const used = cargo(
    "tree --package abilitykit-playground --edges normal,no-proc-macro --prefix none --target",
  );
  const all = JSON.parse(cargo("metadata --format-version 1 --filter-platform")).packages;
  const others = all.filter(
    ({ name, version, source }) => source && `\n${used}`.includes(`\n${name} v${version}`),
  );
  return [
    ["abilitykit", "../../.."],
    ...others.map((one) => [one.name, dirname(one.manifest_path)]),
  ];
}

/** Runs a command line that ends in an option for the target. */
function cargo(line) {
  const options = { encoding: "utf8", maxBuffer: Infinity };
  return execFileSync("cargo", [...line.split(" "), "wasm32-unknown-unknown"], options);
}
