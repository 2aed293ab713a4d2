"""Why no sandbox can be made, and the cure."""

import shlex
from contextlib import suppress
from pathlib import Path
from typing import Self

from seabattle_errors import CommandError

_PROFILE = Path(__file__).with_name("seabattle-bwrap")
_RESTRICTION = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
# The page has each code's Russian in organiser/doctor/reasons.js.
REASONS = {
    "not_linux": "this is not Linux. Use Linux, WSL 2 or the worker's container",
    "no_program": "there is no {name} on the PATH. Install {package}, as with `apt install {package}`",
    "no_seccomp": "{cause}. Install libseccomp, as with `apt install libseccomp2`",
    "bubblewrap_broken": "{cause}. Install bubblewrap again",
    "bubblewrap_old": (
        "bubblewrap {version} is too old, and {cause}. "
        "Check the network and that folder, or put bubblewrap 0.8 or later first on the PATH"
    ),
    "as_root": "{cause}. Run it as an ordinary user",
    "memory_hidden": "its use of memory cannot be read. Run it as an ordinary user",
    "proc_masked": "{cause}. In a container, allow it with the security option systempaths=unconfined",
    "dynamic_user": "{cause}. Under systemd, leave DynamicUser and RestrictSUIDSGID out of the unit",
    "files_hidden": "{cause}. An ordinary user must be able to read Python, seabattle and the toolchains",
    "python_fails": (
        "Python does not run in one: {cause}. An ordinary user must be able to read Python and seabattle"
    ),
    "apparmor": (
        "{cause}. AppArmor restricts user namespaces here. Allow them to /usr/bin/bwrap, which must be the "
        "bwrap on the PATH: `sudo cp {profile} /etc/apparmor.d/ && sudo systemctl reload apparmor`. "
        "For a container, do that on its host"
    ),
    "no_namespaces": (
        "{cause}. Let ordinary users make user namespaces, with the line user.max_user_namespaces=15000 in a "
        "file of /etc/sysctl.d and `sudo sysctl --system`. In Docker: the security options that "
        "docker-compose.yml gives its worker"
    ),
}
_COMPLAINTS = {
    "loading shared libraries": "bubblewrap_broken",
    "setpriv": "as_root",
    "mount proc": "proc_masked",
    "Function not implemented": "dynamic_user",
    "Can't find source path": "files_hidden",
}


def apparmor_restricts_namespaces() -> bool:
    with suppress(OSError):  # Only Ubuntu's kernels have the setting.
        return _RESTRICTION.read_text().strip() == "1"
    return False


class SandboxError(CommandError):
    def __init__(self, code: str, /, **values: str) -> None:
        values = {name: text.rstrip(".") for name, text in values.items()}
        super().__init__(f"no sandbox can be made: {REASONS[code].format_map(values)}")
        self.coded(code, **values)

    @classmethod
    def behind(cls, complaint: str) -> Self:
        """Find the reason for what a sandbox that did not start has printed."""
        if code := next((code for words, code in _COMPLAINTS.items() if words in complaint), None):
            return cls(code, cause=complaint)
        if apparmor_restricts_namespaces():
            return cls("apparmor", cause=complaint, profile=shlex.quote(str(_PROFILE)))
        return cls("no_namespaces", cause=complaint)
