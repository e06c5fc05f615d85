// Rewrites a PLY file in the one form that splat-transform reads: binary, with a plain header.

const MAX_HEADER_BYTES = 2 ** 17;
/** @type {Record<string, string | undefined>} */
const OLDER_NAMES = {
  int8: "char",
  uint8: "uchar",
  int16: "short",
  uint16: "ushort",
  int32: "int",
  uint32: "uint",
  float32: "float",
  float64: "double",
};
/** @type {Record<string, number>} */
const BYTES = { char: 1, uchar: 1, short: 2, ushort: 2, int: 4, uint: 4, float: 4, double: 8 };

/** @typedef {{ name: string, count: number, properties: { type: string, name: string }[] }} Element */

/**
 * @param {Blob} file
 * @param {(count: number) => void} checkCount Throws if there are too many, before text is converted.
 */
export async function plainPly(file, checkCount) {
  // One character a byte, so that a position in the text is one in the file.
  const start = new TextDecoder("latin1").decode(await file.slice(0, MAX_HEADER_BYTES).arrayBuffer());
  const header = /^.*?\n\s*end_header[ \t]*\r?\n/s.exec(start)?.[0];
  if (!header) throw new Error("its header does not end");
  const format = /^\s*format\s+(\w+)/m.exec(header)?.[1];
  const elements = elementsOf(header);
  const body = file.slice(header.length);
  if (format !== "ascii") {
    const columns = elements.flatMap(({ count, properties }) => properties.map(({ type }) => count * BYTES[type]));
    return new Blob([headerOf(format, elements), body.slice(0, columns.reduce((sum, bytes) => sum + bytes, 0))]);
  }

  if (elements[0]?.name !== "vertex") throw new Error("it does not start with its vertices");
  const [{ name, count, properties }] = elements;
  checkCount(count);
  const areFloats = properties.map(({ type }) => type === "float" || type === "double");
  const words = properties.map(({ name }, nth) => ({ name, type: areFloats[nth] ? "float" : "int" }));
  const binaryHeader = headerOf("binary_little_endian", [{ name, count, properties: words }]);
  return new Blob([binaryHeader, await wordsOf(body, count, areFloats)]);
}

/**
 * Those before any that has lists, as a mesh's faces do.
 * @param {string} header
 */
function elementsOf(header) {
  /** @type {Element[]} */
  const elements = [];
  for (const [keyword, first, second] of header.split("\n").map((line) => line.trim().split(/\s+/))) {
    if (keyword === "element") elements.push({ name: first, count: Number(second), properties: [] });
    if (keyword === "property") elements.at(-1)?.properties.push({ type: OLDER_NAMES[first] ?? first, name: second });
  }
  const listsAt = elements.findIndex(({ properties }) => properties.some(({ type }) => type === "list"));
  return listsAt < 0 ? elements : elements.slice(0, listsAt);
}

/**
 * @param {string | undefined} format
 * @param {Element[]} elements
 */
function headerOf(format, elements) {
  const lines = elements.flatMap(({ name: element, count, properties }) => [
    `element ${element} ${count}`,
    ...properties.map(({ type, name }) => {
      // Higher harmonics are not drawn, and an unusual number of them would be refused.
      return `property ${type} ${element === "vertex" ? name.replace(/^f_rest_/, "unused_") : name}`;
    }),
  ]);
  return ["ply", `format ${format} 1.0`, ...lines, "end_header", ""].join("\n");
}

/**
 * The first `count` rows of a text body, with 32 bits for each number.
 * @param {Blob} body
 * @param {number} count
 * @param {boolean[]} areFloats For each column.
 */
async function wordsOf(body, count, areFloats) {
  const floats = new Float32Array(count * areFloats.length);
  const integers = new Int32Array(floats.buffer);
  // In pieces, since the text may be longer than a string can be.
  const reader = new Blob([body, "\n"]).stream().pipeThrough(new TextDecoderStream()).getReader();
  for (let at = 0, unfinished = ""; at < floats.length; ) {
    const { value: piece } = await reader.read();
    if (piece === undefined) throw new Error("it has fewer numbers than its header says");
    const numbers = (unfinished + piece).trimStart().split(/\s+/);
    unfinished = numbers.pop() ?? "";
    for (const number of numbers.slice(0, floats.length - at)) {
      const column = areFloats[at % areFloats.length] ? floats : integers;
      column[at++] = Number(number.replace(/inf(inity)?/i, "Infinity"));
    }
  }
  return floats;
}
