"""The limits on input. docs/limits.md lists them for users."""

LINE_BYTES = 64 * 1024
MESSAGE_BYTES = 1024 * 1024
MESSAGE_LINES = 32_768
SETUP_BYTES = 2_000_000
DEPTH = 16
CAPACITY = 4096
CONNECTIONS = 16
CHANNELS = 64
VERSION_CHARACTERS = 200
PAGE_ROWS = 1000
PAGE_ENTRIES = 5000

SOCKETS = 10_000
GUEST_SOCKETS = 2000
SILENT_SOCKETS = 3  # Of one account, that have sent nothing yet.
UNREAD_BYTES = 32 * 1024 * 1024
GUEST_FRAME_BYTES = 16 * 1024
GUEST_UNREAD_BYTES = 1024 * 1024
GAMES_OF_A_GUEST = 5
GAMES_OF_GUESTS = 500
# People's games against hand-ins, at once. Each holds a sandbox.
HAND_IN_GAMES = 8
HAND_IN_GAMES_OF_A_GUEST = 1
HAND_IN_GAMES_OF_AN_ADDRESS = 4
GAMES_OF_A_HAND_IN = 3
HAND_IN_GAME_MINUTES = 45
TRIALS_AT_ONCE = 32
TRIAL_GAMES = 100
TRIAL_MINUTES = 15
RUNS_AT_ONCE, LONG_RUNS_AT_ONCE = 16, 4  # Of drafts, for each worker. A long one has more than one game.
RUN_TURN_MINUTES, RUN_WAIT_MINUTES = 2, 10  # Before it gives way to one that waits; before it stops waiting.
# A preview begins games for so long: for each check, and for all of them.
PREVIEW_CHECK_SECONDS, PREVIEW_SECONDS = 20, 60
TEAM_MEMBERS = 8
STAFF = 100  # Ever appointed in one contest.
HOUSE_RULES_CHARACTERS = 20_000
SIGN_UP_PLACES = 1024
SILENT_BODY_SECONDS = 30
UPLOAD_GRACE_SECONDS = 120  # For this long, an upload keeps the time at which it began.

# Games' analyses. One is worked out at a time.
ANALYSES_WAITING = 40
ANALYSIS_WAIT_SECONDS = 30
ANALYSIS_CPU_SECONDS = 20
ANALYSES_KEPT_BYTES = 32_000_000

# For each account.
VERSIONS = 30
VERSIONS_BYTES = 200 * 1024 * 1024
UNFINISHED_VERSIONS = 2
HAND_INS_A_MINUTE = 30
TRIALS_AN_HOUR = 20
RUNS_AN_HOUR = 300
DRAFT_BYTES, DRAFT_TEXT_BYTES, DRAFT_FILE_BYTES = 20 * 1024 * 1024, 2 * 1024 * 1024, 256 * 1024
DRAFT_WRITES_A_MINUTE = 600
LOGS = 1000
LOGS_BYTES = 32 * 1024 * 1024
LOG_END_BYTES = 32 * 1024  # A hand-in's log keeps this much of its start, and of its end.
LOG_MAPS_BYTES = 64 * 1024  # And this much of the maps that it showed, packed.
LOG_INDEX_BYTES = 128 * 1024  # The maps, and where each move's text lies.
MAPS_A_MOVE = 16

# In a day, for each account. A team is one.
TRIAL_BYTES_A_DAY = 40_000_000  # By the most that each trial could store.
HAND_INS_A_DAY = 500  # With returns to a version. The hour before a deadline has as many again.
LADDER_RETURNS_A_DAY = 100
LADDER_GAMES_A_DAY, LADDER_VERSIONS_IN_FULL = 20_000, 20  # On each ladder, whichever is more.
CONNECTION_VERSIONS_A_DAY = 500  # On each ladder.

# Games and invitations in a day.
GAMES_OF_AN_ADDRESS_A_DAY = 2000
GAMES_OF_GUESTS_A_DAY = 10_000

# In a home.
LOCAL_LOGS_BYTES = 400_000_000
TROUBLE_LOGS_BYTES = 100_000_000
RUN_COPIES_BYTES = 1_000_000_000
RUNS = 10_000
RUNS_TRIMMED_EVERY_BYTES = 50_000_000
