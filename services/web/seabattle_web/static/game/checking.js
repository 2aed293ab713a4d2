// Checks a game's hashes, commitments and receipt, as docs/protocol.md defines them.

const utf8 = (text) => new TextEncoder().encode(text);
const bytes = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
const isHex = (text, digits) => typeof text === "string" && text.length === digits && /^[0-9a-f]+$/i.test(text);

// RFC 8785 is JavaScript's own way to write JSON, with the keys sorted.
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  return `{${Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`;
}

async function sha256(text) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", utf8(text)));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function flawOf({ hash, secret, ...open }, seq, previous, over) {
  if (open.seq !== seq) return "order";
  if ((await sha256(previous + canonical(open))) !== hash) return "hash";
  if (secret) return (await sha256(canonical(secret))) === open.commitment ? null : "commitment";
  return over && "commitment" in open ? "secret" : null;
}

async function signatureHolds({ key, signature, hash }) {
  if (!isHex(key, 64) || !isHex(signature, 128)) return false;
  const signer = await crypto.subtle.importKey("raw", bytes(key), "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", signer, bytes(signature), utf8(hash));
}

// Gives a `status`: holds, live, fails (with `seq` and `flaw`), unsigned or unchecked.
// A live game's first `checked` events are taken as found sound before.
export async function check({ events, receipt }, { over, checked = 0 }) {
  if (!globalThis.crypto?.subtle) return { status: "unchecked" };
  const fails = (flaw, seq = events.length) => ({ status: "fails", flaw, seq });
  for (let seq = checked + 1; seq <= events.length; seq++) {
    const flaw = await flawOf(events[seq - 1], seq, events[seq - 2]?.hash ?? "", over);
    if (flaw) return fails(flaw, seq);
  }
  if (!over) return { status: "live" };
  if (events.at(-1)?.type !== "game_finished") return fails("cut");
  if (receipt?.hash !== events.at(-1).hash) return fails("receipt");
  try {
    return (await signatureHolds(receipt)) ? { status: "holds" } : fails("signature");
  } catch (error) {
    return error.name === "NotSupportedError" ? { status: "unsigned" } : fails("signature");
  }
}
