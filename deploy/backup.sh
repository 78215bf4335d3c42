#!/usr/bin/env bash
# Saves and restores a whole site: the database is all the state that it has.
set -euo pipefail

usage() {
    cat <<'END'
Usage: wavejudge-backup save FILE
       wavejudge-backup restore FILE [--replace]

save      writes a consistent copy while the site runs. FILE changes only if all of it is written.
restore   fills an empty database; with --replace, it first drops all that is there. Stop the
          servers before. It is one transaction: if it fails, the database stays as it was.

The database is WAVEJUDGE_DATABASE_URL, or DATABASE_URL.
END
}

fail() {
    echo "wavejudge-backup: $1" >&2
    exit "${2:-1}"
}

query() {
    psql --no-psqlrc --quiet --tuples-only --no-align --dbname "$database" --command "$1"
}

save() {
    draft=$(mktemp -- "$1.XXXXXX") || fail "cannot write beside $1"
    trap 'rm -f -- "$draft"' EXIT
    [[ $(query "SELECT to_regclass('submissions') IS NOT NULL") == t ]] ||
        fail "found no Wavejudge site in that database"
    if ! pg_dump --format custom --no-owner --no-privileges --no-sync --dbname "$database" \
        --file "$draft" || ! sync -- "$draft"; then
        fail "the backup failed, and $1 is as it was"
    fi
    mv -T -- "$draft" "$1"
    sync -- "$(dirname -- "$1")"
    echo "Saved $1 ($(du -h -- "$1" | cut -f1)). It holds password hashes and all source: keep it private."
}

# COMMIT comes only after the whole file has been read, so a cut file restores nothing.
restoring_sql() {
    echo 'BEGIN; SET client_min_messages = warning; DROP SCHEMA public CASCADE; CREATE SCHEMA public;'
    pg_restore --no-owner --no-privileges --file - <"$1" || return
    echo 'COMMIT; ANALYZE;'
}

restore() {
    local contents others tables
    [[ -r $1 ]] || fail "cannot read $1"
    contents=$(pg_restore --list <"$1") || fail "$1 is not a backup"
    [[ $contents == *" TABLE public submissions "* ]] || fail "$1 is not a backup of Wavejudge"
    others=$(query "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
                    AND pid <> pg_backend_pid() AND backend_type = 'client backend'")
    ((others == 0)) || fail "the database is in use; stop the servers first"
    tables=$(query "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'")
    [[ $tables == 0 || $2 == --replace ]] ||
        fail "the database is not empty; --replace drops what is in it"
    restoring_sql "$1" |
        psql --no-psqlrc --quiet --set ON_ERROR_STOP=1 --dbname "$database" >/dev/null ||
        fail "the restore failed, and the database is as it was"
    echo "Restored $1."
}

case $#:${1:-}:${3:-} in
1:--help: | 1:-h:) usage && exit ;;
2:save: | 2:restore: | 3:restore:--replace) ;;
*) usage >&2 && exit 2 ;;
esac
database=${WAVEJUDGE_DATABASE_URL:-${DATABASE_URL:-}}
[[ $database ]] || fail "set DATABASE_URL to the site's database" 2
PATH=${WAVEJUDGE_POSTGRES_BIN:+$WAVEJUDGE_POSTGRES_BIN:}$PATH
command -v pg_dump >/dev/null || fail "pg_dump is missing; install postgresql-client"
"$1" "$2" "${3:-}"
