// An account's versions and assignments, kept up to date, for each screen that hands in.

/** @import { Opened } from "./frame.js" */
/** @import { Coursework, Version } from "./types.js" */

import { POLL_MS } from "../api.js";
import { isPlain, titleOf } from "../contest/naming.js";
import { useLoad } from "../kit/loading.js";
import { htm, useLayoutEffect, useRef, useState } from "../kit/preact.js";
import { say } from "../words.js";
import { deskInWords } from "./deadline.js";
import { repeatOf } from "./latest.js";
import { courseworkOf, versionsOf } from "./requests.js";
import { useHandingIn } from "./staff.js";

/** @typedef {NonNullable<ReturnType<typeof useWork>>} Work */

const [BUILD_POLL_MS, QUIET_POLL_MS] = [400, 10_000];

/** @type {(found: {versions: Version[]}) => number} */
const restMs = ({ versions }) =>
  versions.some(({ status }) => status === "waiting" || status === "building") ? BUILD_POLL_MS : POLL_MS;

/** @type {(coursework?: Coursework) => number} */
const courseworkRestMs = (coursework) =>
  coursework?.assignments.some(({ previewing, status }) => previewing || status === "grading")
    ? POLL_MS
    : QUIET_POLL_MS;

/**
 * Gives null until it has loaded. `sent` is to be told of each hand-in.
 * @param {Opened} opened
 */
export function useWork({ account, session, isDue, isIn }) {
  // For the staff, the versions beside a member's grades are those of whichever account takes her hand-ins.
  const [[shown, show], byStaff, hasBegun] = [useState(account), !session.person, useRef(false)];
  const load = async (/** @type {AbortSignal} */ signal) => ({ bot: shown, ...(await versionsOf(shown, signal)) });
  const [found, reload] = useLoad(load, [shown], restMs);
  // A whole class has this screen open at a deadline, so it is asked for when there is cause to.
  const news = JSON.stringify([found?.desk, found?.versions.map(({ status, chosen }) => [status, chosen])]);
  const [coursework] = useLoad(async (signal) => found && courseworkOf(account, signal), [news], courseworkRestMs);
  const [[repeat, setRepeat], known] = [useState({ number: 0, newest: 0 }), useRef(/** @type {Version[]} */ ([]))];
  const [choice, handingIn, taker] = useHandingIn(account, coursework, byStaff);
  useLayoutEffect(() => show(taker), [taker]);
  useLayoutEffect(() => isDue(found?.desk ?? null), [found?.desk.assignment]);
  useLayoutEffect(() => coursework && isIn(coursework.team?.name ?? null), [coursework]);
  if (!found || !coursework || !(hasBegun.current ||= found.bot === taker)) return null;

  const { versions, desk } = found;
  known.current = versions;
  const sent = (/** @type {Version} */ version) => {
    setRepeat(repeatOf(version, known.current));
    return reload();
  };
  const hasAssignments = !isPlain(coursework);
  const present = coursework.assignments.find(({ name }) => name === coursework.present);
  const deadline = [
    hasAssignments && present && htm`<b>${titleOf(present)}.</b>${" "}`,
    (hasAssignments || desk.deadline !== null || !desk.open) && deskInWords(desk),
    !desk.open && byStaff && ` ${say("desk.forHer")}`,
  ];
  return { ...found, coursework, present, deadline, byStaff, choice, handingIn, repeat, sent, reload };
}
