// Runs the golden run's WebAssembly build: node run.mjs FILE.wasm
import assert from "node:assert";
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const hash = BigInt.asUintN(64, instance.exports.computed());
console.log(`wasm32: 0x${hash.toString(16).padStart(16, "0")}`);
assert.equal(hash, BigInt.asUintN(64, instance.exports.golden()));
