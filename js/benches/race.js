// Races wgsort against JavaScript's other GPU sorts on Dawn, and holds each result to a stable CPU sort.
// Usage: node race.js [--depths FILE] [--only PATTERN] [--timeout SECONDS] [--dawn OPTION]... [LENGTH...]

import { fork } from "node:child_process";
import { parseArgs } from "node:util";
import { bellCurve, readScene, repeatWithNoise, sortStably } from "./depths.js";

const RACERS = [
  { name: "wgsort", library: "wgsort", form: "accelerated" },
  { name: "wgsort, default device", library: "wgsort", form: "default" },
  { name: "PlayCanvas, OneSweep", library: "playcanvas", form: "oneSweep" },
  { name: "PlayCanvas, portable", library: "playcanvas", form: "portable" },
  { name: "luma.gl, radix", library: "luma" },
  { name: "three.js, counting", library: "three", form: "counting" },
  { name: "three.js, bitonic by 256 (keys alone)", library: "three", form: "bitonic", workgroupSize: 256, gives: "keys" },
  { name: "three.js, bitonic by 1,024 (keys alone)", library: "three", form: "bitonic", workgroupSize: 1024, gives: "keys" },
  { name: "The timestamps alone", library: "nothing", gives: null },
];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    depths: { type: "string" },
    only: { type: "string", default: "" },
    timeout: { type: "string", default: "20" },
    dawn: { type: "string", multiple: true, default: [] },
  },
});

function wholeNumber(text) {
  if (!Number.isInteger(Number(text)) || Number(text) < 1) throw new Error(`"${text}" is not a whole number above 0`);
  return Number(text);
}

/** A process for one racer, so that its crash or hang ends no other. Once it fails, every answer is that failure. */
function openLane() {
  // What a library logs must stay out of the table.
  const child = fork(new URL("lane.js", import.meta.url), { serialization: "advanced", stdio: ["ignore", 2, 2, "ipc"] });
  const close = () => child.kill("SIGKILL");
  let fail;
  const failed = new Promise((resolve) => (fail = (failure) => resolve({ failure })));
  failed.then(close);
  child.on("error", (error) => fail(error.message));
  child.on("exit", (code, signal) => fail(`ended with ${signal ?? code}`));

  function ask(step, argument) {
    const timer = setTimeout(fail, 1000 * timeout, `no answer in ${timeout} s`);
    const answered = new Promise((resolve) => child.once("message", (answer) => (answer.failure ? fail(answer.failure) : resolve(answer))));
    child.send({ step, argument });
    return Promise.race([failed, answered]).finally(() => clearTimeout(timer));
  }
  return { ask, close };
}

function judge(output, expected) {
  const wrong = expected.reduce((sum, word, at) => sum + (word !== output[at]), 0);
  return wrong === 0 ? "exact" : `${Number(((100 * wrong) / expected.length).toPrecision(3))}% misplaced`;
}

const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);
function printHead(...titles) {
  console.log();
  printRow(...titles);
  printRow(...titles.map(() => "---"));
}

const timeout = wholeNumber(options.timeout);
const lengths = positionals.length > 0 ? positionals.map(wholeNumber) : [1_000_000, 6_000_000];
const scene = options.depths ? readScene(options.depths) : bellCurve();
const inputs = lengths.map((length) => repeatWithNoise(scene, length));
const expected = inputs.map(sortStably);
const racers = RACERS.filter(({ name }) => new RegExp(options.only, "i").test(name));

// Compiling takes longest, so all do that at once. Then each has the GPU to itself.
const lanes = racers.map(openLane);
const devices = await Promise.all(racers.map((racer, nth) => lanes[nth].ask("prepare", { racer, inputs, dawn: options.dawn })));

console.log(`${devices.find(({ adapter }) => adapter)?.adapter ?? "No racer started"}, under Node ${process.version}`);
printHead("Device of", "Workgroup storage", "Invocations", "Subgroups");
for (const [nth, { failure, storage, invocations, subgroups }] of devices.entries()) {
  if (!failure) printRow(racers[nth].name, storage, invocations, subgroups);
}

printHead("Sort", "Depths", "Median µs", "Range", "Result");
for (const [nth, { name, gives = "order" }] of racers.entries()) {
  for (const [input, length] of lengths.entries()) {
    const { failure, micros, output } = await lanes[nth].ask("time", input);
    const times = micros?.toSorted((a, b) => a - b).map((time) => time.toFixed(1));
    const outcome = failure
      ? ["", "", `failed: ${failure}`]
      : [times[times.length >> 1], `${times[0]} to ${times.at(-1)}`, gives ? judge(output, expected[input][gives]) : ""];
    printRow(name, length.toLocaleString("en"), ...outcome);
  }
  lanes[nth].close();
}
