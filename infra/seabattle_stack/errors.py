"""How the launcher fails."""

from seabattle_errors import SeabattleError


class StackError(SeabattleError):
    """Something that the user can put right; the message is written for them."""
