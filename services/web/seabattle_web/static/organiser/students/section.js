// The class, and the ways to add students to it.

/** @import { View } from "../../kit/preact.js" */
/** @import { ClassList } from "../types.js" */

import { useAsk } from "../../kit/dialogue.js";
import { NameField } from "../../kit/fields.js";
import { Button } from "../../kit/forms.js";
import { Rows, Section } from "../../kit/lists.js";
import { usePoll } from "../../kit/loading.js";
import { htm, useState } from "../../kit/preact.js";
import { number, say } from "../../words.js";
import { sectionAddress } from "../chosen.js";
import { inOrder, namerOf } from "../marks.js";
import { classList, editStudent } from "../requests.js";
import { Applicants } from "./applicants.js";
import { SignUpLink } from "./link.js";
import { Passwords, resetPasswords } from "./passwords.js";
import "./phrases.js";
import { OneStudentForm, RosterForm } from "./roster.js";
import { RemovedRow, StudentRow } from "./rows.js";
import { Teams } from "./teams.js";

/** @type {(props: ClassList & {mayErase: boolean, changed: () => Promise<void>}) => View} */
function Class(props) {
  const [{ contest, students, removed, mayErase, changed }, who] = [props, namerOf(props)];
  const [[wanted, setWanted], ask] = [useState(""), useAsk()];
  const found = (contest.most_points === null ? students : inOrder(students)).filter((one) =>
    [one.name, one.title, one.full_name, one.login, one.roster_id, one.email, one.team, one.player].some((text) =>
      text?.toLowerCase().includes(wanted),
    ),
  );
  const search = (/** @type {{target: HTMLInputElement}} */ { target }) => setWanted(target.value.trim().toLowerCase());
  const resetAll = () =>
    ask({
      title: say("class.resetThem", number(found.length)),
      loses: say("class.resetting"),
      label: say("class.resetAll"),
      act: () => resetPasswords(found),
    });
  const telling = students.filter((one) => one.is_title_telling);
  const hideNames = () =>
    ask({
      title: say("class.hideThem"),
      loses: say("class.titles"),
      label: say("class.hideNames"),
      async act() {
        for (const { name } of telling) await editStudent(name, { title: "" });
        await changed();
      },
    });
  const rows = found.map(
    (one) =>
      htm`<${StudentRow} key=${one.name} student=${one} assignments=${contest.assignments} who=${who}
        changed=${changed} />`,
  );
  const gone = removed.map(
    (one) => htm`<${RemovedRow} key=${one.name} person=${one} mayErase=${mayErase} changed=${changed} />`,
  );
  return htm`<${Section} id="class" title=${say("class.title", number(students.length))}>
    <div id="names-shown" hidden=${telling.length === 0}>
      <p>${say("class.namesShown")}</p>
      <${Button} label=${say("class.hideNames")} onClick=${hideNames} />
    </div>
    <div class="fields">
      <${NameField} label=${say("class.search")} type="search" onInput=${search} />
      <${Button} label=${say("class.resetAll")} onClick=${resetAll} hidden=${found.length < 2} />
    </div>
    <${Rows}>${rows}<//>
    <div id="removed" hidden=${removed.length === 0}>
      <h3>${say("class.removed")}</h3>
      <${Rows}>${gone}<//>
    </div>
  <//>`;
}

/** @type {(props: {isOrganiser: boolean}) => View} */
export default function Students({ isOrganiser }) {
  const [listed, reload] = usePoll(classList);
  const hasPoints = typeof listed?.contest.most_points === "number";
  const advice = htm`<p class="note">
    ${say("class.pointsFirst")} <a href=${sectionAddress("contest")}>${say("organiser.contest")} →</a>
  </p>`;
  const columns =
    listed &&
    htm`<${Applicants} applicants=${listed.applicants} changed=${reload} />
    <div class="columns">
      <div>
        <${RosterForm} changed=${reload} />
        <${OneStudentForm} hasPoints=${hasPoints} changed=${reload} />
        <${SignUpLink} link=${listed.sign_up} changed=${reload} />
        <${Teams} listed=${listed} changed=${reload} />
      </div>
      <${Class} ...${listed} mayErase=${isOrganiser} changed=${reload} />
    </div>`;
  return htm`<${Passwords} teams=${listed?.teams ?? []} />
    ${listed?.students.length === 0 && !hasPoints && advice}${columns}`;
}
