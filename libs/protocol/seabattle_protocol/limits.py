"""The limits on input. docs/limits.md lists them for users."""

LINE_BYTES = 64 * 1024
MESSAGE_BYTES = 1024 * 1024
MESSAGE_LINES = 32_768
DEPTH = 16
CAPACITY = 4096
VERSION_CHARACTERS = 200
PAGE_ROWS = 1000
