"""People's names and addresses, and the account names that are made of them."""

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


def is_legal(name: str) -> bool:
    return BOT_NAME.fullmatch(name) is not None


def account_name_from(text: str) -> str:
    """Always a legal name, and the same for the same text. Of an address it keeps what is before the `@`."""
    if is_legal(text.lower()):
        return text.lower()
    spelled = latin(text).lstrip("@ ").partition("@")[0]
    name = "-".join(re.findall(r"[a-z0-9_]+", spelled)).lstrip("_-")[:_NAME_CHARACTERS].rstrip("-")
    return name or nameless("bot", text)


def nameless(kind: str, text: str) -> str:
    """A name that stands for a text without showing it."""
    return f"{kind}-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:8]}"


def given_name_first(name: str) -> str:
    """`Quill, Ada` is Ada Quill."""
    parts = [part.strip() for part in name.split(",") if part.strip()]
    generation = [part for part in parts if _GENERATION.fullmatch(part)]
    names = [part for part in parts if not _GENERATION.fullmatch(part)]
    return " ".join([*reversed(names), *generation]) if len(names) == 2 else name
