// Usage: node wasi.mjs PROGRAM [ARGUMENT]...
import { readFile } from "node:fs/promises";
import process from "node:process";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
if (args[0] === undefined) throw new Error("Name a WebAssembly program.");

const wasi = new WASI({ version: "preview1", args, returnOnExit: true });
const program = await WebAssembly.compile(await readFile(args[0]));
process.exitCode = wasi.start(await WebAssembly.instantiate(program, { wasi_snapshot_preview1: wasi.wasiImport }));
