"""The name under which a ruleset's games are listed and rated."""

from hashlib import sha256

from seabattle_engine import RulesError, Ruleset, ruleset
from seabattle_protocol.hashing import canonical

_keys: dict[bytes, str] = {}


def ruleset_key(rules: Ruleset) -> str:
    """A preset's name. Users may give any name to rules of their own, so those also get a digest."""
    text = canonical(rules)
    if text not in _keys:
        try:
            is_preset = ruleset(rules.name) == rules
        except RulesError:
            is_preset = False
        if len(_keys) > 1000:
            _keys.clear()
        _keys[text] = rules.name if is_preset else f"{rules.name}#{sha256(text).hexdigest()[:8]}"
    return _keys[text]
