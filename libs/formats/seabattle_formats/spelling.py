"""People's names and addresses, and logins as accounts' names."""

import hashlib
import re
import unicodedata

from seabattle_protocol.names import BOT_NAME

# The look-behind tries each word once, which keeps a search linear.
ADDRESS = re.compile(r"(?<![\w.+%'-])[\w.+%'-]+[@＠][\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}")

_NAME_CHARACTERS = 40
# A roster that is given again must give the same accounts, so these spellings never change.
_LATIN = str.maketrans(
    dict(zip("абвгдезийклмнопрстуфыэ", "abvgdeziyklmnoprstufye", strict=True))
    | {"ё": "e", "ж": "zh", "х": "kh", "ц": "ts", "ч": "ch", "ш": "sh", "щ": "shch", "ю": "yu", "я": "ya"}
    | {"є": "ye", "ї": "yi", "ђ": "dj", "љ": "lj", "њ": "nj", "џ": "dz", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict(zip("іґўјћәғқңөұүһøłđðı", "igujcagqnouuholddi", strict=True))
    | dict.fromkeys("ъь'’ʼ`", "")
)
_GENERATION = re.compile(r"(?:jr|sr|ii|iii|iv)\.?", re.IGNORECASE)


def latin(text: str) -> str:
    """In lower case, without accents, and with Cyrillic transliterated. Other scripts stay."""
    spelled = unicodedata.normalize("NFKC", text).casefold().translate(_LATIN)
    bare = "".join(c for c in unicodedata.normalize("NFKD", spelled) if not unicodedata.combining(c))
    return bare.translate(_LATIN)


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", latin(text))


def name_key(full_name: str | None) -> str:
    """The same for a person's name in any order, case or transliteration."""
    return " ".join(sorted(words_of(full_name or "")))


def is_number(text: str) -> bool:
    """Whether it looks like a student's number, such as 20417733 or s20417733."""
    return re.fullmatch(r"[0-9]{4,}|\w{0,3}[0-9]{5,}\w?", text) is not None


def is_bots_name(text: str) -> bool:
    """Whether it is a legal name as it was typed, and is no mere number."""
    return BOT_NAME.fullmatch(text) is not None and not (text.isdecimal() or is_number(text))


def account_name_from(text: str) -> str:
    """Spell a login or a bot's name as a legal one. Of an address it keeps what is before the `@`."""
    if BOT_NAME.fullmatch(text.lower()):
        return text.lower()
    spelled = latin(text).lstrip("@ ").partition("@")[0]
    name = "-".join(re.findall(r"[a-z0-9_]+", spelled)).lstrip("_-")[:_NAME_CHARACTERS].rstrip("-")
    return name or f"bot-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:8]}"


def name_parts(name: str) -> tuple[str, str] | None:
    """Give the given name and the family name, if it is written like `Quill, Ada`."""
    names = [part for part in map(str.strip, name.split(",")) if part and not _GENERATION.fullmatch(part)]
    return (names[1], names[0]) if len(names) == 2 else None


def given_name_first(name: str) -> str:
    """`Quill, Ada` is Ada Quill."""
    generation = filter(_GENERATION.fullmatch, map(str.strip, name.split(",")))
    return " ".join([*parts, *generation]) if (parts := name_parts(name)) else name
