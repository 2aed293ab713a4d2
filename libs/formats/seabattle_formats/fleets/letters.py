"""A file's column letters must all be of one alphabet, since B and В look alike and are different columns."""

from collections.abc import Iterable

from seabattle_engine import LATIN, UnreadableError
from seabattle_engine.cells import column_of


def check_alphabet(letters: Iterable[tuple[str, str]]) -> None:
    """Each letter comes with the words that say where it is."""
    latin, cyrillic = [], []
    for letter, where in letters:
        try:
            column_of(letter)
        except UnreadableError as error:
            raise UnreadableError(f"{where}: {error}") from None
        if letter.upper() in LATIN:
            latin.append(f"Latin {letter} ({where})")
        else:
            cyrillic.append(f"Cyrillic {letter} ({where})")
    if latin and cyrillic:
        odd, usual = sorted((latin, cyrillic), key=len)
        raise UnreadableError(
            f"the column letters mix two alphabets: {odd[0]} among others like {usual[0]}. "
            "Some look alike and are different columns, so use one alphabet"
        )
