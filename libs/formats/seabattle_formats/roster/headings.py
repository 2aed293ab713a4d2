"""What a column's heading means, in English and Russian."""

import re
from enum import Enum, auto

HEADING_ROWS = 10  # How far down the headings may be.


class Kind(Enum):
    NAME = auto()  # A bot's or a person's: the other columns and the cells decide.
    BOT = auto()
    LOGIN = auto()
    TITLE = auto()
    FULL_NAME = auto()
    PERSON = auto()
    FIRST_NAME = auto()
    MIDDLE_NAME = auto()
    LAST_NAME = auto()
    EMAIL = auto()
    IDENTIFIER = auto()  # What Classroom and Moodle's worksheet know a student by.
    STUDENT_NUMBER = auto()
    ID = auto()
    SIS_ID = auto()
    ANSWERED = auto()  # When a form was sent.
    GROUP = auto()
    UNREAD = auto()  # Never a title either.


_HEADINGS = {
    Kind.NAME: "name, имя, как вас зовут",
    Kind.BOT: "bot, bot name, name of bot, бот, имя бота, название бота, как зовут бота",
    Kind.LOGIN: "login, login id, login name, sis login id, username, user, account, account name, netid, "
    "nick, nickname, handle, github, github username, github login, github handle, github account, "
    "логин, имя пользователя, пользователь, учетная запись, аккаунт, ник, никнейм, логин github",
    Kind.TITLE: "title, display name, bot title, название, заголовок, отображаемое имя",
    Kind.FULL_NAME: "full name, real name, student name, student full name, first and last name, "
    "first name last name, last name first name, first name surname, name and surname, sortable name, "
    "фио, фи, полное имя, фамилия имя, фамилия и имя, имя фамилия, имя и фамилия, фамилия имя отчество, "
    "фио студента, фио ученика, фио учащегося, фио обучающегося, фио участника, имя студента",
    Kind.PERSON: "student, pupil, participant, author, "
    "студент, ученик, учащийся, обучающийся, участник, автор",
    Kind.FIRST_NAME: "first name, given name, forename",
    Kind.MIDDLE_NAME: "middle name, patronymic, отчество, отчество или второе имя",
    Kind.LAST_NAME: "last name, surname, family name, фамилия",
    Kind.EMAIL: "email, email address, mail, student email, school email, university email, "
    "адрес электронной почты, электронная почта, электронный адрес, эл почта, адрес эл почты, почта",
    Kind.IDENTIFIER: "identifier, roster identifier, идентификатор",
    Kind.STUDENT_NUMBER: "id number, student id, student number, roster id, индивидуальный номер, "
    "номер студенческого, номер студенческого билета, номер зачетки, номер зачетной книжки",
    Kind.ID: "id, user id",
    Kind.SIS_ID: "sis user id, sis id",
    Kind.ANSWERED: "timestamp, completion time, отметка времени, время создания",
    Kind.GROUP: "group, groups, section, class, team, группа, группы, раздел, класс, команда",
    Kind.UNREAD: "no, number, github id, password, phone, grade, mark, score, "
    "номер, пп, no пп, пароль, телефон, оценка, балл",
}
# A form asks "What is your bot's name?"
_ASKING = frozenset(
    re.findall(r"\w+", "what is your the s please enter ваш ваша ваше вашего введите укажите")
)
# Headings that could as well be a bot's name or title.
_EVERYDAY = frozenset(
    re.findall(r"\w+", "bot user account nick handle github mail id no number mark score grade бот ник почта")
)
# Words of headings that we do not read, some of them in other languages.
_NAMING = frozenset(
    re.findall(
        r"\w+",
        "name names usernames logins nicknames alias uid userid emails fullname vorname nachname "
        "benutzername benutzer kennung nom prénom identifiant nombre apellido apellidos usuario correo "
        "nome cognome naam imię nazwisko прізвище логины имена фамилии",
    )
)
_DESCRIBING = frozenset(
    re.findall(
        r"\w+",
        "student students pupil pupils learner player players participant participants member members person "
        "people entrant entrants author owner who bot bots user users account accounts handle nick team id "
        "code label description display screen short real full first last given family preferred of school "
        "course roster list class contact address column completo complet игрок описание кто",
    )
)


def _words(cell: str) -> list[str]:
    # Canvas heads an assignment's marks "Bot (101)", so brackets with a number in them count.
    bare = re.sub(r"\([^()\d]*\)", " ", cell[:100].lower().replace("ё", "е").replace("№", "no "))
    return [word for word in re.findall(r"[^\W_]+", bare) if word not in _ASKING]


def key_of(cell: str) -> str:
    """The same for `First name`, `FirstName` and `first_name`."""
    return "".join(_words(cell))


_KINDS = {key_of(heading): kind for kind, listed in _HEADINGS.items() for heading in listed.split(", ")}


def kind_of(cell: str) -> Kind | None:
    return _KINDS.get(key_of(cell))


def is_surely_heading(cell: str) -> bool:
    return kind_of(cell) not in (None, Kind.PERSON, Kind.GROUP) and key_of(cell) not in _EVERYDAY


def sound_like_headings(cells: list[str]) -> bool:
    """For a first row that has no heading that we can read."""
    words = [_words(cell) for cell in cells if cell]
    worded = [each for each in words if each and all(w in _NAMING or w in _DESCRIBING for w in each)]
    if any(not _NAMING.isdisjoint(each) for each in worded):
        return True
    # A bot may well be called `bot` or `player`, and have that for its title too.
    if len(words) == 1:
        return bool(worded) and worded[0][-1].endswith("s")
    return len(worded) == len(words) and words[0] != words[1]
