// The Write screen: her files on one side, and on the other her run, her hand-in or the guide.

/** @import { View } from "../kit/preact.js" */
/** @import { Opened } from "../my-bot/frame.js" */
/** @import { Work } from "../my-bot/work.js" */
/** @import { Handle } from "./editor.js" */
/** @import { Go, Spot } from "./types.js" */

import { rewriteAddress } from "../address.js";
import { Guide } from "../guide/guide.js";
import { Action, Button } from "../kit/forms.js";
import { useLoad } from "../kit/loading.js";
import { htm, useLayoutEffect, useRef, useState } from "../kit/preact.js";
import { personOf } from "../kit/session.js";
import { useWork } from "../my-bot/work.js";
import { orRefusal, withQuery } from "../requests.js";
import { say } from "../words.js";
import { Draft } from "./draft.js";
import { DraftFiles } from "./files.js";
import { Verdict, handIn } from "./handing-in.js";
import { OldVersion, useOldVersion } from "./old-version.js";
import { RunResult } from "./result.js";
import { draftOf } from "./requests.js";
import { RunForm, useRuns } from "./running.js";
import { firstOrigin, useStarting } from "./starting.js";

const PANES = ["run", "verdict", "guide"];

/**
 * Gives the draft, and draws the component again whenever that changes. An author who has none is given one.
 * @type {(work: Work, person: string, languages: string[]) => Draft | undefined}
 */
function useDraft({ bot, versions, byStaff }, person, languages) {
  const [, redraw] = useState({});
  const [draft] = useLoad(async (signal) => {
    const opened = new Draft(bot, person, await draftOf(bot, undefined, signal));
    // If this is refused, she is left to choose where to start, and is then told why.
    if (opened.revision === 0 && !byStaff) await opened.replace(firstOrigin(versions, languages), 0).catch(orRefusal);
    return opened;
  });
  useLayoutEffect(() => draft?.follow(() => redraw({})), [draft]);
  if (draft?.problem && [401, 403, 404].includes(draft.problem.status)) throw draft.problem;
  return draft;
}

/** @type {(query: URLSearchParams) => Spot} */
function spotIn(query) {
  const [line, column] = ["line", "column"].map((name) => Math.trunc(Number(query.get(name))) || undefined);
  return { path: query.get("file") ?? "", line, column };
}

/** @type {(props: {opened: Opened, work: Work, draft: Draft, query: URLSearchParams, languages: string[]}) => View} */
function Bench({ opened, work, draft, query, languages }) {
  const [[spot, setSpot], [pane, setPane]] = [useState(spotIn(query)), useState(PANES[0])];
  const [editor, side] = [useRef(/** @type {Handle | null} */ (null)), useRef(/** @type {Element | null} */ (null))];
  const [old, showVersion] = useOldVersion(draft, query.get("version"), spot.path);
  const runs = useRuns(draft);

  // A reload then opens the same file, and no longer a version that she has left.
  useLayoutEffect(() => {
    if (old !== null) return;
    rewriteAddress(withQuery(location.hash.split("?")[0], { file: spot.path || null }));
  }, [spot, old]);

  /** @type {(to: Spot) => void} */
  const open = (to) => {
    showVersion(null);
    setSpot(to);
  };
  /** @type {Go} */
  const go = (path, line, column) => open({ path, line, column });
  /** @type {(version: string) => Go} */
  const goIn = (version) => async (path, line, column) => {
    await showVersion(version, path);
    setSpot({ path, line, column });
  };
  // On a phone the panes are below the editor.
  const reveal = (/** @type {string} */ name) => {
    setPane(name);
    if (matchMedia("(max-width: 999px)").matches) side.current?.scrollIntoView();
  };
  const starting = useStarting({ draft, versions: work.versions, languages, editor, open });
  const handInNow = async () => {
    await handIn(draft, work);
    reveal("verdict");
  };
  const handInButton = htm`<${Action} label=${say("write.handIn")} act=${handInNow} />`;
  const panes = {
    run: htm`<${RunResult} bot=${draft.bot} run=${runs.shown} files=${draft.paths} go=${go} />`,
    verdict: htm`<${Verdict} opened=${opened} work=${work} goIn=${goIn} />`,
    guide: htm`<${Guide} use=${starting.putPython} />`,
  };
  const tabs = PANES.map(
    (name) => htm`<${Button} label=${say(`pane.${name}`)} aria-pressed=${name === pane}
      onClick=${() => setPane(name)} />`,
  );
  const shared = { spot, setSpot, starting };
  return htm`<div class="bench">
    <div class="code">
      ${old && htm`<${OldVersion} key=${old.version} old=${old} work=${work} leave=${open} ...${shared} />`}
      <${DraftFiles} draft=${draft} editor=${editor} hidden=${old !== null} ...${shared} />
    </div>
    <div class="results">
      <${RunForm} work=${work} runs=${runs} started=${() => reveal("run")} beside=${handInButton} />
      <div class="panes" ref=${side} role="group" aria-label=${say("pane.all")}>${tabs}</div>
      ${Object.entries(panes).map(
        ([name, view]) => htm`<div id=${name} class="pane" hidden=${name !== pane} tabindex="0" role="region"
          aria-label=${say(`pane.${name}`)}>${view}</div>`,
      )}
    </div>
  </div>`;
}

/** @type {(props: {opened: Opened, work: Work, languages: string[]}) => View} */
function WithDraft(props) {
  const draft = useDraft(props.work, personOf(props.opened.session), props.languages);
  return draft && htm`<${Bench} draft=${draft} ...${props} />`;
}

/** @type {(props: Opened & {query: URLSearchParams}) => View} */
export function WriteDesk({ query, ...opened }) {
  const work = useWork(opened);
  if (!work || !opened.offer) return null;
  const languages = Object.keys(opened.offer.toolchains);
  return htm`<${WithDraft} key=${work.bot} opened=${opened} work=${work} query=${query} languages=${languages} />`;
}
