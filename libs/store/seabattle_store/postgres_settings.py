"""The settings of a Postgres server that bear on an arena."""

from sqlalchemy import Connection, text

_SETTINGS = text("""
    SELECT name, setting FROM pg_settings WHERE name IN
        ('server_version', 'server_version_num', 'fsync', 'synchronous_commit', 'transaction_read_only')
""")


def server_settings(connection: Connection) -> dict[str, str]:
    """Give them as our own sessions have them."""
    return dict(connection.execute(_SETTINGS).all())
