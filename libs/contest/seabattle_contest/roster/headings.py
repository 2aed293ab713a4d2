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
    TEAM = auto()
    GROUP = auto()  # It may hold teams, or whole classes.
    UNREAD = auto()


_HEADINGS = {
    Kind.NAME: "name, имя, как вас зовут",
    Kind.BOT: "bot, bot name, name of bot, бот, имя бота, название бота, как зовут бота",
    Kind.LOGIN: "login, login id, login name, sis login id, username, user, account, account name, netid, "
    "nick, nickname, handle, github, github username, github login, github handle, github account, "
    "логин, имя пользователя, пользователь, учетная запись, аккаунт, ник, никнейм, логин github",
    Kind.TITLE: "title, bot title, название, заголовок",
    Kind.FULL_NAME: "full name, real name, student name, student full name, first and last name, "
    "first name last name, last name first name, first name surname, name and surname, sortable name, "
    "фио, фи, полное имя, фамилия имя, фамилия и имя, имя фамилия, имя и фамилия, фамилия имя отчество, "
    "фио студента, фио ученика, фио учащегося, фио обучающегося, фио участника, имя студента",
    Kind.PERSON: "student, pupil, participant, author, display name, "
    "отображаемое имя, студент, ученик, учащийся, обучающийся, участник, автор",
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
    Kind.TEAM: "team, teams, team name, team no, team number, pair, project team, project group, "
    "команда, команды, название команды, номер команды, пара, бригада",
    Kind.GROUP: "group, groups, group name, группа, группы, подгруппа",
    Kind.UNREAD: "section, class, no, number, github id, password, phone, grade, score, "
    "раздел, класс, номер, пп, no пп, пароль, телефон, оценка, балл",
}
# A form asks "What is your bot's name?"
_ASKING = frozenset(
    re.findall(r"\w+", "what is your the s please enter ваш ваша ваше вашего введите укажите")
)


def _key_of(cell: str) -> str:
    """The same for `First name`, `FirstName` and `first_name`."""
    # Canvas heads an assignment's marks "Bot (101)", so brackets with a number in them count.
    bare = re.sub(r"\([^()\d]*\)", " ", cell[:100].lower().replace("ё", "е").replace("№", "no "))
    return "".join(word for word in re.findall(r"[^\W_]+", bare) if word not in _ASKING)


_KINDS = {_key_of(heading): kind for kind, listed in _HEADINGS.items() for heading in listed.split(", ")}


def kind_of(cell: str) -> Kind | None:
    return _KINDS.get(_key_of(cell))
