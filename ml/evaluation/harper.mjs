// Reads {warmUp, passages} as JSON, and prints the seconds that harper.js takes to lint each.
import { readFileSync } from "node:fs";
import { LocalLinter } from "harper.js";
import { binary } from "harper.js/binary";

const { warmUp, passages } = JSON.parse(readFileSync(0, "utf8"));
const linter = new LocalLinter({ binary });

async function time(text) {
  const start = performance.now();
  await linter.lint(text, { language: "plaintext" });
  return (performance.now() - start) / 1000;
}

const seconds = [];
// oxlint-disable-next-line no-await-in-loop -- timings must not overlap
for (const text of [...warmUp, ...passages]) seconds.push(await time(text));
console.log(JSON.stringify(seconds.slice(warmUp.length)));
