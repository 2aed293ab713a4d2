// Reads a file that may be compressed, whatever its name.

import { say } from "./words.js";

// A browser unpacks all of a slice at once, and a bomb grows a thousandfold.
const SLICE_BYTES = 16 * 1024;
/** @type {[kind: string, at: number, magic: string][]} */
const PACKINGS = [
  ["gzip", 0, "\x1f\x8b"],
  ["zip", 0, "PK\x03\x04"],
  ["xz", 0, "\xfd7zXZ\0"],
  ["zstd", 0, "\x28\xb5\x2f\xfd"],
  ["bzip2", 0, "BZh"],
  ["7z", 0, "7z\xbc\xaf"],
  ["rar", 0, "Rar!\x1a"],
  ["tar", 257, "ustar\0"],
  ["tar", 257, "ustar  \0"],
];

/** Its message is for the reader. */
export class Unreadable extends Error {}

/** @param {Uint8Array} data */
function packingOf(data) {
  const head = String.fromCharCode(...data.subarray(0, 512));
  return PACKINGS.find(([, at, magic]) => head.startsWith(magic, at))?.[0];
}

/**
 * @param {Uint8Array} data
 * @param {number} mostMb
 */
async function gunzipped(data, mostMb) {
  let [fed, size] = [0, 0];
  const slices = new ReadableStream({
    pull: (stream) => (fed < data.length ? stream.enqueue(data.subarray(fed, (fed += SLICE_BYTES))) : stream.close()),
  });
  const reader = slices.pipeThrough(new DecompressionStream("gzip")).getReader();
  const pieces = [];
  for (;;) {
    const { done, value } = await reader.read().catch(() => {
      throw new Unreadable(say("file.damaged"));
    });
    if (done) break;
    if ((size += value.length) > mostMb * 1e6) {
      await reader.cancel();
      throw new Unreadable(say("file.largeUnpacked", mostMb));
    }
    pieces.push(value);
  }
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}

/**
 * A file's bytes, unpacked if it is a gzip. The limit holds both before and after.
 * @param {Blob} file
 * @param {number} mostMb
 */
export async function bytesOf(file, mostMb) {
  if (file.size > mostMb * 1e6) throw new Unreadable(say("file.large", mostMb));
  const saved = new Uint8Array(await file.arrayBuffer());
  const data = packingOf(saved) === "gzip" ? await gunzipped(saved, mostMb) : saved;
  const packing = packingOf(data);
  if (packing) throw new Unreadable(say("file.packed", packing));
  return data;
}
