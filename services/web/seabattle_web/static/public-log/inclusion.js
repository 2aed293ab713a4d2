// Whether a game is in the public log, and whether that log has only grown since this browser last saw it.

import { get, orNone, path, pause } from "../api.js";
import { html, refill } from "../dom.js";
import { save } from "../saving.js";
import { number, say } from "../words.js";
import { remember, remembered } from "./memory.js";
import "./phrases.js";
import { checkpointOf, isSigned, leafHashOf, rootsOf } from "./proofs.js";

/** @import { Checkpoint } from "./proofs.js" */
/** @typedef {{ status: string, index?: number, now?: Checkpoint, before?: Checkpoint | null }} Finding */

const RETRY_MS = 1000;
const PATIENT_TRIES = 10;

/** @type {(before: Checkpoint, now: Checkpoint, signal: AbortSignal) => Promise<boolean>} */
async function hasOnlyGrown(before, now, signal) {
  if (before.origin !== now.origin || before.size > now.size) return false;
  if (before.size === now.size) return before.root === now.root;
  const index = before.size - 1;
  const proof = await get(path("log", "proof"), { index, size: now.size }, signal).catch(orNone);
  const roots = proof && (await rootsOf(proof.leaf_hash, index, now.size, proof.path));
  return roots?.now === now.root && roots.earlier === before.root;
}

/** @type {(receipt: Record<string, unknown>, arenaKeys: () => Promise<string[]>, signal: AbortSignal) => Promise<Finding>} */
async function look(receipt, arenaKeys, signal) {
  // It is read first, since another tab may meanwhile see a later checkpoint than the one that we get.
  const before = remembered();
  const proof = await get(path("games", receipt.game, "proof"), null, signal).catch(orNone);
  if (!proof) return { status: "absent" };
  if (proof.checkpoint === null) return { status: "waiting" };
  const now = checkpointOf(proof.checkpoint);
  if (!now || !(await isSigned(now, await arenaKeys()))) return { status: "unproved" };
  if (before && !(await hasOnlyGrown(before, now, signal)))
    return { status: before.origin === now.origin ? "changed" : "other", before, now };
  if ((remembered()?.size ?? 0) <= now.size) remember(now);
  const roots = await rootsOf(await leafHashOf(receipt), proof.index, now.size, proof.path);
  return roots?.now === now.root ? { status: "holds", index: proof.index, before, now } : { status: "unproved" };
}

/** @type {(label: string, checkpoint: Checkpoint, name: string) => HTMLElement} */
const saveButton = (label, { note }, name) =>
  html("button", { onclick: () => save(new Blob([note]), `${name}.checkpoint`) }, say(label));

/**
 * @param {() => Promise<string[]>} arenaKeys
 * @param {AbortSignal} signal
 */
export function inclusionView(arenaKeys, signal) {
  const verdict = html("p", { class: "inclusion", role: "status" });
  const buttons = html("p", { class: "checkpoints" });

  /** @type {(finding: Finding, again: () => void) => void} */
  function show({ status, index, before, now }, again) {
    const sizes = [(index ?? 0) + 1, now?.size ?? 0, before?.size ?? 0].map((size) => number(size));
    const since = status === "holds" && say(before ? "log.grown" : "log.first");
    verdict.dataset.status = status;
    refill(verdict, say(`log.${status}`, ...sizes), since && ` ${since}`);
    if (now && before && status !== "holds") {
      const accept = () => {
        remember(now);
        again();
      };
      buttons.replaceChildren(
        saveButton("log.saveBefore", before, "before"),
        saveButton("log.saveNow", now, "now"),
        html("button", { onclick: accept }, say("log.accept")),
      );
    } else buttons.replaceChildren(...(now ? [saveButton("log.save", now, "arena")] : []));
  }

  /** @type {(receipt: Record<string, unknown>) => Promise<void>} */
  async function examine(receipt) {
    try {
      for (let tries = 0; ; tries++) {
        const finding = await look(receipt, arenaKeys, signal);
        const isLate = finding.status === "waiting" && tries >= PATIENT_TRIES;
        show(isLate ? { status: "absent" } : finding, () => void examine(receipt));
        if (finding.status !== "waiting") return;
        await pause(RETRY_MS, signal);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  return { element: html("div", null, verdict, buttons), examine };
}
