// The form that makes a contest or changes one. Whatever may not be meant is put as a question first.

/** @import { Contest } from "../../contest/types.js" */
/** @import { View } from "../../kit/preact.js" */
/** @import { Saved } from "../types.js" */
/** @import { AssignmentDraft, Draft } from "./draft.js" */

import { presets } from "../../choices.js";
import { titleOf } from "../../contest/naming.js";
import { checkInWords } from "../../contest/terms.js";
import { useAsk } from "../../kit/dialogue.js";
import { Field, NameField, Tick } from "../../kit/fields.js";
import { Button, Form } from "../../kit/forms.js";
import { useLoad } from "../../kit/loading.js";
import { fullMoment, isZone } from "../../kit/moments.js";
import { htm, useMemo, useRef, useState } from "../../kit/preact.js";
import { Refusal } from "../../requests.js";
import { say } from "../../words.js";
import { saveContest } from "../requests.js";
import { AssignmentFields } from "./assignment.js";
import { luckInWords } from "./checks.js";
import { draftOf, formOf, newAssignment, withPresentDeadlines } from "./draft.js";
import { inputsOf, withChange } from "./inputs.js";
import "./phrases.js";

const MOST_ASSIGNMENTS = 50;
const ZONES = htm`<datalist id="zones">
  ${Intl.supportedValuesOf("timeZone").map((zone) => htm`<option value=${zone} />`)}
</datalist>`;

/**
 * What is not saved yet, by its contest's name. It outlasts a change of screen or language.
 * @type {Map<string | undefined, Draft>}
 */
const unsaved = new Map();

/** @type {(saved: Saved, before?: Contest) => string[]} */
function warningsOf({ contest, dropped, notices, thresholds, added, changed }, before) {
  const named = (/** @type {string | null} */ name, among = contest) =>
    among.assignments.find((one) => one.name === name);
  const noticed = notices.map(({ code, assignment }) => {
    const deadline = named(assignment)?.deadline;
    return say(`notice.${code}`, assignment, deadline ? fullMoment(deadline) : say("notice.none"));
  });
  const lostLadders = changed.filter((name) => before && named(name, before)?.ladder_name && !named(name)?.ladder_name);
  const lucky = thresholds.flatMap((one) => {
    const assignment = named(one.assignment);
    if (!(one.doubt && assignment && [...added, ...changed].includes(one.assignment))) return [];
    const check = assignment.checks[one.check];
    return `${titleOf(assignment)}. ${checkInWords(check)}. ${luckInWords(one, check.rival)}`;
  });
  return [
    ...dropped.map((name) => say("notice.dropped", name)),
    ...lostLadders.map((name) => say("notice.newLadder", name)),
    ...noticed,
    ...lucky,
  ];
}

/** @type {(error: unknown) => never} */
function sayWhere(error) {
  const place =
    error instanceof Refusal && error.isSpecific && error.values.key !== undefined && error.values.assignment;
  throw place ? new Refusal(`${place}: ${error.message}`) : error;
}

/**
 * With no `contest`, it makes one.
 * @type {(props: {contest?: Contest, saved: (contest: Contest) => unknown}) => View}
 */
export function ContestForm({ contest, saved }) {
  const [[known], ask] = [useLoad(presets), useAsk()];
  const [edited, setEdited] = useState(unsaved.get(contest?.name));
  const stored = useMemo(() => draftOf(contest), [contest]);
  const draft = withPresentDeadlines(edited ?? stored, contest);
  const [[news, setNews], [addedKey, setAddedKey]] = [useState(""), useState(/** @type {unknown} */ (null))];
  const adder = useRef(/** @type {HTMLElement | null} */ (null));
  if (!known) return null;

  const edit = (/** @type {Partial<Draft>} */ change) => {
    unsaved.set(contest?.name, { ...draft, ...change });
    setEdited(unsaved.get(contest?.name));
    setNews("");
  };
  const beginAgain = () => {
    unsaved.delete(contest?.name);
    setEdited(undefined);
  };
  const save = async () => {
    if (!isZone(draft.zone)) throw new Refusal(say("form.badZone", draft.zone));
    const [form, how] = [formOf(draft), { only_new: !contest }];
    const act = async () => {
      await saved((await saveContest(form, how).catch(sayWhere)).contest);
      beginAgain();
      setNews(say("form.saved"));
    };
    const warnings = warningsOf(await saveContest(form, { ...how, dry_run: true }).catch(sayWhere), contest);
    if (warnings.length === 0) return act();
    ask({ title: say("form.saveIt"), loses: warnings, label: say("form.saveAnyway"), act });
  };
  const discard = () =>
    ask({ title: say("form.discardIt"), loses: say("form.discarding"), label: say("form.discard"), act: beginAgain });

  const { assignments } = draft;
  const isFull = assignments.length >= MOST_ASSIGNMENTS;
  const add = () => {
    const added = newAssignment(assignments);
    setAddedKey(added.key);
    edit({ assignments: [...assignments, added] });
  };
  /** @param {AssignmentDraft} one */
  const fieldsOf = (one) => {
    const isFrozen = !one.isNew && Boolean(contest?.assignments.find(({ name }) => name === one.name)?.frozen);
    const remove = () => {
      edit({ assignments: assignments.filter((other) => other !== one) });
      adder.current?.focus();
    };
    return htm`<${AssignmentFields} key=${one.key} draft=${one} presets=${known} isFrozen=${isFrozen}
      zone=${isZone(draft.zone) ? draft.zone.trim() : "UTC"} isAdded=${one.key === addedKey}
      remove=${isFrozen || assignments.length === 1 ? null : remove}
      edit=${(/** @type {object} */ change) => edit({ assignments: withChange(assignments, one.key, change) })} />`;
  };
  const input = inputsOf(draft, edit);
  const beside = htm`${edited && htm`<${Button} label=${say("form.discard")} onClick=${discard} />`}
    <span role="status">${news}</span>`;
  return htm`<${Form} id="contest-form" label=${say(contest ? "form.save" : "form.make")} act=${save} beside=${beside}>
    <div class="fields">
      ${!contest && htm`<${NameField} label=${say("form.name")} required maxlength="40" ...${input("name")} />`}
      <${Field} label=${say("form.contestTitle")} maxlength="200" autocomplete="off" ...${input("title")} />
      <${NameField} label=${say("form.zone")} required list="zones" ...${input("zone")} />
    </div>
    ${ZONES}
    <p class="note">${say(contest ? "form.public" : "form.publicNew")}</p>
    <${Tick} checked=${draft.challenges} onChange=${() => edit({ challenges: !draft.challenges })}>
      ${say("form.challenges")}
    <//>
    ${assignments.map(fieldsOf)}
    <button type="button" ref=${adder} aria-disabled=${isFull} onClick=${() => isFull || add()}>
      ${say("form.addAssignment")}
    </button>
  <//>`;
}
