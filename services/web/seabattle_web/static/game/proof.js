// What this browser has found of a game's proof.

import { html, refill, section } from "../dom.js";
import { inclusionView } from "../public-log/inclusion.js";
import { say } from "../words.js";
import { check } from "./checking.js";

// `arenaKeys` gives the arena's public keys. `download` is the address of the export, if it has one.
export function proofView(arenaKeys, signal, download) {
  const verdict = html("p", { class: "proof", role: "status", "data-status": "checking" }, say("proof.checking"));
  const signer = html("p", { class: "note signer" });
  const button =
    download && html("a", { class: "button", href: download, download: true, hidden: true }, say("download"));
  const advice = html(
    "p",
    { class: "note" },
    say("replayRules"),
    " ",
    html("code", null, `seabattle audit verify ${say("file.placeholder")}`),
  );
  const inclusion = inclusionView(arenaKeys, signal);
  let checked = 0;
  let turn = Promise.resolve();

  async function show(history, over) {
    const found = await check(history, { over, checked: over ? 0 : checked });
    if (found.status === "live") checked = history.events.length;
    // Anybody can change a history and sign it again, so only this arena's key proves anything.
    const key = found.status === "holds" && history.receipt.key.toLowerCase();
    const status = key && !(await arenaKeys()).includes(key) ? "foreign" : found.status;
    verdict.dataset.status = status;
    refill(verdict, say(`proof.${status}`, found.seq, found.flaw && say(`flaw.${found.flaw}`)));
    if (button) button.hidden = !over;
    if (key) refill(signer, say(status === "holds" ? "ourKey" : "otherKey"), " ", html("code", null, key));
    if (status === "holds") inclusion.examine(history.receipt);
  }

  return {
    element: section(say("proof"), verdict, signer, inclusion.element, button, advice),
    // One check at a time, so that an older outcome never replaces a newer one.
    examine({ events, receipt }, over = Boolean(receipt)) {
      const history = { events: [...events], receipt };
      turn = turn
        .then(() => show(history, over))
        .catch((error) => error.name === "AbortError" || Promise.reject(error));
    },
  };
}
