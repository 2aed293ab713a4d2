"""Why no sandbox can be made, and the cure."""

import shlex
from contextlib import suppress
from pathlib import Path

from seabattle_errors import CommandError

_PROFILE = Path(__file__).with_name("seabattle-bwrap")
_RESTRICTION = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_CURES = {
    "loading shared libraries": "Install bubblewrap again",
    "setpriv": "Run it as an ordinary user",
    "mount proc": "In a container, allow it with the security option systempaths=unconfined",
    "Function not implemented": "Under systemd, leave DynamicUser and RestrictSUIDSGID out of the unit",
    "Can't find source path": "An ordinary user must be able to read Python, seabattle and the toolchains",
}
_APPARMOR = (
    "AppArmor restricts user namespaces here. Allow them to /usr/bin/bwrap, which must be the bwrap on the "
    f"PATH: `sudo cp {shlex.quote(str(_PROFILE))} /etc/apparmor.d/ && sudo systemctl reload apparmor`. "
    "For a container, do that on its host"
)
_NAMESPACES = (
    "Let ordinary users make user namespaces, with the line user.max_user_namespaces=15000 in a file of "
    "/etc/sysctl.d and `sudo sysctl --system`. In Docker: the security options that docker-compose.yml "
    "gives its worker"
)


def apparmor_restricts_namespaces() -> bool:
    with suppress(OSError):  # Only Ubuntu's kernels have the setting.
        return _RESTRICTION.read_text().strip() == "1"
    return False


class SandboxError(CommandError):
    def __init__(self, cause: str, cure: str | None = None) -> None:
        cure = cure or next((_CURES[words] for words in _CURES if words in cause), None)
        cure = cure or (_APPARMOR if apparmor_restricts_namespaces() else _NAMESPACES)
        super().__init__(f"no sandbox can be made: {cause.rstrip('.')}. {cure}")
