# Like the official image, it reads the password as root, and names the first database for its user.
set -e
as_postgres="setpriv --reuid postgres --regid postgres --init-groups"
install --directory --owner postgres /run/postgresql
if [ ! -e "$PGDATA/PG_VERSION" ]; then
    install --owner postgres --mode 600 "$POSTGRES_PASSWORD_FILE" /tmp/password
    $as_postgres initdb --username "$POSTGRES_USER" --pwfile /tmp/password --encoding UTF8 --no-sync
    echo "host all all all scram-sha-256" >> "$PGDATA/pg_hba.conf"
    echo "listen_addresses = '*'" >> "$PGDATA/postgresql.conf"
    echo "CREATE DATABASE $POSTGRES_USER" | $as_postgres postgres --single postgres
fi
exec $as_postgres "$@"
