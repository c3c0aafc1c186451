// Usage: node run.mjs MODULE FIGHTERS SECONDS SEED
// Fights the battle in a WebAssembly module, and prints the arena's last line.

import { readFileSync } from "node:fs";

const [module, fighters, seconds, seed] = process.argv.slice(2);
const { instance } = await WebAssembly.instantiate(readFileSync(module));
const hash = instance.exports.fight(Number(fighters), Number(seconds), BigInt(seed));
console.log(`state hash: ${BigInt.asUintN(64, hash).toString(16).padStart(16, "0")}`);
