// Usage: node validate.mjs SOURCE BAKED
// Fails if Khronos's validator finds an error in BAKED that SOURCE does not have. BAKED may refer to no other file.
import { readFile } from "node:fs/promises";
import path from "node:path";
import process from "node:process";
import validator from "gltf-validator";

/**
 * @param {string} file
 * @param {(uri: string) => Promise<Uint8Array>} externalResourceFunction
 */
async function errorsOf(file, externalResourceFunction) {
  const report = await validator.validateBytes(await readFile(file), { maxIssues: 0, externalResourceFunction });
  return report.issues.messages.filter((issue) => issue.severity === 0).map(({ code, pointer }) => `${code} ${pointer ?? ""}`);
}

const [source, baked] = process.argv.slice(2);
if (source === undefined || baked === undefined) throw new Error("Name the source and the baked file.");

const found = await errorsOf(baked, () => Promise.reject(new Error("not embedded")));
const known =
  found.length > 0 ? await errorsOf(source, (uri) => readFile(path.join(path.dirname(source), decodeURIComponent(uri)))) : [];
const added = found.filter((error) => !known.includes(error));
for (const error of added) process.stderr.write(`${error}\n`);
process.exitCode = added.length > 0 ? 1 : 0;
