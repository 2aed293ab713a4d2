"""A whole class's work, as a teacher or a course's site packs it: whose is which?"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from seabattle_accounts.students import Student, team_key
from seabattle_formats.spelling import latin, name_key, words_of
from seabattle_protocol.pseudonyms import is_pseudonym
from seabattle_runner.hand_ins.archives import Files, is_archive, is_junk
from seabattle_runner.hand_ins.labels import CANVAS, ENDING, MOODLE, Mark, is_bots_file, mark_of
from seabattle_runner.hand_ins.paths import listed, lone_name, shown
from seabattle_runner.hand_ins.sources import NOTEBOOK, is_source

from .teams import Team

# From the eighth time on, Canvas adds a UUID and not a number.
_SENT_AGAIN = re.compile(r"(?<=.)-(?:\d+|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?=(?:\.[^\W\d]\w*)*\Z)")
_PATRONYMIC = re.compile(r"(?:ich|[oe]vna|ichna)\Z")
# These show that a folder is one bot and not a class.
_OF_A_BOT = re.compile(
    r"(?:bot|main|__main__)\.[\w.+]+|src|makefile|cargo\.toml|package\.json|index\.[cm]?js", re.IGNORECASE
)


class Entry(NamedTuple):
    label: str  # Its folder's or file's name in the archive; of several, the first.
    files: Files  # Under the names that their author gave them.
    renamed: tuple[tuple[str, str], ...] = ()  # From Canvas's name, such as bot-1.py, to hers.
    problem: str | None = None  # Why it cannot be told which of its files she meant.


class Match(NamedTuple):
    """It has either an account or a problem."""

    entry: Entry
    account: str | None
    problem: str | None


def entries_of(files: Files) -> list[Entry]:
    """One for each student, in the order of their labels. A student's own archive stays packed."""
    files = {path: data for path, data in sorted(files.items()) if not is_junk(path)}
    while _has_extra_top_folder(files):
        files = {path.partition("/")[2]: data for path, data in files.items()}
    groups: defaultdict[tuple[str, ...], Files] = defaultdict(dict)
    for path, data in files.items():
        top, _, below = path.partition("/")
        mark = mark_of(top)
        if mark and (not mark.is_work or is_junk(mark.original)):
            continue
        if mark and mark.is_sure and not (mark.site == "forms" and below):
            groups[mark.site, mark.person, mark.number][path] = data
        else:
            groups[(top,)][path] = data
    entries = []
    for key, group in groups.items():
        label = next(iter(group)).partition("/")[0]
        if len(key) > 1:
            entries.append(_as_sent(label, group))
        else:
            entries.append(Entry(label, {p.removeprefix(f"{label}/"): data for p, data in group.items()}))
    return sorted(entries, key=lambda entry: entry.label)


def match_entries(
    entries: Sequence[Entry], students: Sequence[Student], teams: Sequence[Team] = ()
) -> list[Match]:
    """In the entries' order. A wrong guess would show one student's code to another, so none is made.

    An entry of anybody in a team is the team's. Moodle gives each member a copy, and only the first is kept.
    """
    people = _People(students, teams)
    names = [ENDING.sub("", label) if label in files else label for label, files, *_ in entries]
    assignments = _shared_beginnings(names)
    owners = [people.behind(e.label, name, assignments) for e, name in zip(entries, names, strict=True)]
    theirs: defaultdict[frozenset[str], list[Entry]] = defaultdict(list)
    of_teams, kept = {frozenset({one.name}) for one in teams}, []
    for entry, accounts in zip(entries, map(people.players, owners), strict=True):
        if not (accounts in of_teams and any(_are_copies(entry, other) for other in theirs[accounts])):
            theirs[accounts].append(entry)
            kept.append((entry, accounts))
    # Once for each group, which may be the whole class.
    problems = {
        accounts: _problem(accounts, [one.label for one in some]) for accounts, some in theirs.items()
    }
    return [
        Match(entry, None if (problem := problems[accounts] or entry.problem) else min(accounts), problem)
        for entry, accounts in kept
    ]


def _are_copies(entry: Entry, other: Entry) -> bool:
    """A lone file may be named for whoever sent it."""
    return sorted(entry.files.values()) == sorted(other.files.values())


def _problem(accounts: frozenset[str], labels: list[str]) -> str | None:
    if not accounts:
        return "it matches nobody's account, login, id or full name; rename it to its author's account"
    if len(accounts) > 1:
        return f"it matches {len(accounts):,} people, {listed(accounts)}; rename it to its author's account"
    if len(labels) > 1:
        return f"{min(accounts)} has {len(labels):,} entries, {listed(labels)}; keep one of them"
    return None


def _has_extra_top_folder(files: Files) -> bool:
    """A lone folder holds the class, unless it looks like the work of the only student who sent any."""
    tops = {path.partition("/")[0] for path in files}
    if len(tops) != 1 or (top := min(tops)) in files or MOODLE.match(top):
        return False
    inside = {path.split("/")[1] for path in files}
    if any(MOODLE.match(name) or CANVAS.match(name) for name in inside):
        return True
    if any(map(_OF_A_BOT.fullmatch, inside)):
        # The teacher's own starter may lie beside her students' folders or archives.
        paths = (path.split("/")[1:3] for path in files)
        bots = {
            first for first, *below in paths if first.endswith(".zip") or any(map(_OF_A_BOT.fullmatch, below))
        }
        return len(bots - {"src"}) > 1
    only = min(inside)
    data = files.get(f"{top}/{only}")
    return len(inside) > 1 or data is None or is_archive(only, data) or mark_of(only) is not None


def _as_sent(label: str, files: Files) -> Entry:
    """Code finds its other files by their first names. Those that would clash keep the site's."""
    numbered = {path: _without_mark(path) for path in files}
    code = b"\n".join(
        data.replace(numbered[path].encode(), b"")  # It may have its own name in a comment.
        for path, data in files.items()
        if _is_code(numbered[path], data)
    )
    renamed = {
        path: _without_number(name, code) if _is_from_canvas(path) else name
        for path, name in numbered.items()
    }
    problem = None
    for name, paths in _copies(renamed).items():
        if len({files[path] for path in paths}) == 1:
            for path in paths[1:]:
                del renamed[path]
        elif any(numbered[path] == name for path in paths):  # bot.py would play, and not her correction.
            problem = f"{shown(name)} was sent {len(paths):,} times, as {listed(paths)}; keep one of them"
    uses = Counter(renamed.values())
    for path, name in renamed.items():
        if uses[name] > 1:  # Such as level-1.txt and level-2.txt, whose numbers are the author's.
            renamed[path] = numbered[path]
    uses = Counter(renamed.values())
    names = {path: name if uses[name] == 1 and name not in files else path for path, name in renamed.items()}
    changes = tuple(
        (numbered[path], name) for path, name in names.items() if name not in (path, numbered[path])
    )
    return Entry(label, {name: files[path] for path, name in names.items()}, changes, problem)


def _copies(renamed: dict[str, str]) -> dict[str, list[str]]:
    """Give the files from Canvas that hold her code, by the name under which each was sent."""
    copies = defaultdict(list)
    for path, name in renamed.items():
        if _is_from_canvas(path) and is_bots_file(name):
            copies[name].append(path)
    return copies


def _without_mark(path: str) -> str:
    top, slash, below = path.partition("/")
    mark = mark_of(top)
    if not mark or not mark.original:
        return below or top
    return lone_name(mark.original) + slash + below  # What follows a mark may be `..`.


def _is_from_canvas(path: str) -> bool:
    mark = mark_of(path.partition("/")[0])
    return mark is not None and mark.site == "canvas"


def _is_code(name: str, data: bytes) -> bool:
    return is_source(_SENT_AGAIN.sub("", name), data) or name.lower().endswith(NOTEBOOK)


def _without_number(name: str, code: bytes) -> str:
    """Canvas adds `-1` to a name that she has used before. Her code tells that from a number of her own."""
    top, slash, below = name.partition("/")
    bare = lone_name(_SENT_AGAIN.sub("", top))
    if bare == top or top.encode() in code:
        return name
    if is_bots_file(bare):
        return bare + slash + below
    # A name may be put together, as in "weights" + ".npy", or f"weights-{level}.npy".
    whole, stem = (re.escape(part.encode()) for part in (bare, ENDING.sub("", bare)))
    is_named = re.search(rb"""["'`/](?:%b|%b\.?)["'`]""" % (whole, stem), code)
    return bare + slash + below if is_named else name


def _shared_beginnings(names: list[str]) -> list[str]:
    """Classroom writes `assignment-login`. Both may have hyphens, so only the other entries tell where."""
    counts = Counter(name[: found.end()] for name in names for found in re.finditer("-", name))
    return [beginning for beginning, count in counts.items() if count > 1 and 2 * count > len(names)]


def _spellings(full_name: str) -> Iterator[str]:
    """With the patronymic and without, since a site may leave it out of a folder's name."""
    whole = words_of(full_name)
    patronymics = [at for at, word in enumerate(whole) if len(whole) > 2 and at and _PATRONYMIC.search(word)]
    for words in (whole, *(whole[:at] + whole[at + 1 :] for at in patronymics)):
        yield " ".join(sorted(words))
        # Canvas runs the words together, with the family name first.
        yield from ("".join(words[at:] + words[:at]) for at in range(len(words)))


class _People:
    """Accounts, by all that a label may call their owners."""

    def __init__(self, students: Sequence[Student], teams: Sequence[Team]) -> None:
        self._students = {student.name: student for student in students}
        self._team_of = {member: team.name for team in teams for member in (team.name, *team.members)}
        self._known: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for team in teams:
            for label in filter(None, map(team_key, (team.name, team.label))):
                self._known["team", label].add(team.name)
                self._known["joined", label.replace(" ", "")].add(team.name)
        for student in students:
            # She does not name her files for her pseudonym.
            mailbox = (student.email or "").partition("@")[0] if is_pseudonym(student.name) else ""
            login = student.login or ""
            for key in (
                ("account", " ".join(words_of(student.name))),
                ("account", " ".join(words_of(mailbox))),
                ("account", " ".join(words_of(login))),
                ("account", " ".join(words_of(login.partition("@")[0]))),
                ("id", "".join(latin(student.roster_id or "").split())),
                ("id", latin(student.email or "")),
                # Canvas names a user for her login or address, if it was given no other name.
                ("joined", "".join(words_of(login))),
                ("joined", "".join(words_of(student.email or ""))),
                ("canvas", student.canvas_id or ""),
                *(("name", name) for name in _spellings(student.full_name or "")),
            ):
                if key[1]:
                    self._known[key].add(student.name)

    def players(self, accounts: frozenset[str]) -> frozenset[str]:
        return frozenset(self._team_of.get(one, one) for one in accounts)

    def behind(self, label: str, name: str, assignments: list[str]) -> frozenset[str]:
        """`name` is the label without a file's ending."""
        if name in self._students or name in self._team_of:  # So that renaming an entry settles any doubt.
            return frozenset({name})
        if mark := mark_of(label):
            return self._marked(mark)
        if found := self._named(name) | self._with_id(name):
            return found
        logins = [name.removeprefix(start) for start in assignments if name.startswith(start)]
        return frozenset[str]().union(*(self._named(login) | self._with_id(login) for login in logins))

    def _marked(self, mark: Mark) -> frozenset[str]:
        named = self._named(mark.person)
        if mark.site == "moodle":
            # The number is nobody's id, except as `Participant 1234` in this assignment's worksheet.
            words = ("Participant", "Участник")
            numbered = frozenset[str]().union(*(self._with_id(word + mark.number) for word in words))
            # A group's folder has the group's own number.
            return (
                self._find("team", team_key(mark.person)) or numbered or named or self._in_group(mark.person)
            )
        if mark.site == "canvas":
            named = named or self._find("joined", "".join(words_of(mark.person)))
            # The roster's ids may not be Canvas's, so one counts only where no name speaks against it.
            numbered = self._find("canvas", mark.number) or self._with_id(mark.number)
            unnamed = frozenset(account for account in numbered if not self._students[account].full_name)
            return named & numbered or named or unnamed
        return named

    def _in_group(self, text: str) -> frozenset[str]:
        """Moodle writes `Team 1-Ada Quill`, and either part may have hyphens of its own."""
        for found in re.finditer("-", text):
            group, person = text[: found.start()], self._named(text[found.end() :])
            # In `Mary-Ann Lee`, Mary is no group.
            if (team := self._find("team", team_key(group))) and person:
                return team if team & self.players(person) else team | person
            if person and re.search(r"[\d ]", group):
                return person
        return frozenset()

    def _named(self, text: str) -> frozenset[str]:
        words = " ".join(words_of(text))
        return self._find("account", words) | self._find("name", name_key(text)) | self._find("team", words)

    def _with_id(self, text: str) -> frozenset[str]:
        return self._find("id", "".join(latin(text).split()))

    def _find(self, kind: str, key: str) -> frozenset[str]:
        return frozenset(self._known.get((kind, key), ()))
