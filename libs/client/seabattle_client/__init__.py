"""The one HTTP client of an arena, for `--arena`, workers and auditors."""
