"""The event log, leases and tables, on Postgres and SQLite."""

__all__: list[str] = []
