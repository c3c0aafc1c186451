// Usage: node build.mjs MODULE FOLDER [PORT]
// Writes the page and the WebAssembly module to FOLDER. With a port, it then serves them, and
// bundles the page again whenever it is loaded.

import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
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

/** The notices of the packages in the bundle, which their licences ask a copy to carry. */
async function licenses() {
  const { packages } = JSON.parse(await readFile("package-lock.json", "utf8"));
  const bundled = Object.keys(packages).filter((path) => path && !packages[path].dev);
  const notices = bundled.map(async (path) => {
    const text = await readFile(join(path, "LICENSE"), "utf8");
    return `${path.replace("node_modules/", "")}\n\n${text}`;
  });
  return (await Promise.all(notices)).join("\n\n");
}
