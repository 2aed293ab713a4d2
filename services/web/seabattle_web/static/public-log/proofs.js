// Checkpoints and proofs of inclusion, as docs/auditing.md defines them.

/** @typedef {{ origin: string, size: number, root: string, note: string }} Checkpoint Its `root` is in hex. */

/** @type {(text: string) => Uint8Array<ArrayBuffer>} */
const utf8 = (text) => new TextEncoder().encode(text);
/** @type {(hex: string) => Uint8Array<ArrayBuffer>} */
const bytesOf = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
/** @type {(bytes: Iterable<number>) => string} */
const hexOf = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
/** @type {(base64: string) => string} */
const hexOfBase64 = (base64) => hexOf(Array.from(atob(base64), (character) => character.charCodeAt(0)));
/** @type {(hex: string) => Promise<string>} */
const sha256 = async (hex) => hexOf(new Uint8Array(await crypto.subtle.digest("SHA-256", bytesOf(hex))));
/** @type {(value: unknown) => boolean} */
const isHash = (value) => typeof value === "string" && /^[0-9a-f]{64}$/.test(value);

/** @type {(note: unknown) => Checkpoint | null} */
export function checkpointOf(note) {
  const found = typeof note === "string" && /^([^\n]+)\n(0|[1-9]\d{0,14})\n([A-Za-z0-9+/]{43}=)\n/.exec(note);
  return found ? { origin: found[1], size: Number(found[2]), root: hexOfBase64(found[3]), note } : null;
}

/** @type {(checkpoint: Checkpoint, keys: string[]) => Promise<boolean>} */
export async function isSigned({ origin, note }, keys) {
  const end = note.lastIndexOf("\n\n") + 1;
  const signatures = [...note.slice(end).matchAll(/^— (\S+) ([A-Za-z0-9+/]{91}=)$/gm)]
    .filter(([, name]) => name === origin)
    .map(([, , signature]) => hexOfBase64(signature));
  for (const key of keys.filter(isHash)) {
    const id = (await sha256(`${hexOf(utf8(`${origin}\n`))}01${key}`)).slice(0, 8);
    const signature = signatures.find((one) => one.startsWith(id));
    if (!signature) continue;
    const signer = await crypto.subtle.importKey("raw", bytesOf(key), "Ed25519", false, ["verify"]);
    if (await crypto.subtle.verify("Ed25519", signer, bytesOf(signature.slice(8)), utf8(note.slice(0, end))))
      return true;
  }
  return false;
}

/** @type {(receipt: Record<string, unknown>) => Promise<string>} */
export const leafHashOf = ({ game, hash, key, signature }) =>
  sha256(`00${hexOf(utf8(JSON.stringify({ game, hash, key, signature, type: "receipt" })))}`);

/**
 * Gives the root that a proof leads to, and the root that the log had when this leaf was its last. The hashes to the
 * left of the leaf are all that it took then, so one proof also shows that the log has only grown since.
 * @type {(leafHash: string, index: number, size: number, path: string[]) => Promise<{ now: string, earlier: string } | null>}
 */
export async function rootsOf(leafHash, index, size, path) {
  if (!(Number.isInteger(index) && index >= 0 && index < size && Array.isArray(path))) return null;
  const areLeft = [];
  for (let start = 0, end = size; end - start > 1;) {
    let half = 1;
    while (2 * half < end - start) half *= 2;
    areLeft.unshift(index >= start + half);
    if (areLeft[0]) start += half;
    else end = start + half;
  }
  if (areLeft.length !== path.length || ![leafHash, ...path].every(isHash)) return null;
  let [now, earlier] = [leafHash, leafHash];
  for (const [level, sibling] of path.entries()) {
    now = await sha256(areLeft[level] ? `01${sibling}${now}` : `01${now}${sibling}`);
    if (areLeft[level]) earlier = await sha256(`01${sibling}${earlier}`);
  }
  return { now, earlier };
}
