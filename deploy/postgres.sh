#!/usr/bin/env bash
# Runs a private PostgreSQL in a folder. It listens on a Unix socket only, and asks for no password:
# the folder's permissions keep others out.
#
#   postgres.sh start DIR [OPTION...]   create it if need be, start it, and print its URL;
#                                       the options go to the postgres program
#   postgres.sh stop DIR [MODE]         stop it: fast (the default), or immediate as in a crash
#   postgres.sh url DIR                 print its URL
#   postgres.sh bin                     print the folder of PostgreSQL's programs
#
# WAVEJUDGE_POSTGRES_BIN names the programs of a PostgreSQL that is unpacked and not installed.
set -euo pipefail

die() {
    echo "postgres.sh: $*" >&2
    exit 1
}

# An existing database needs the major version that made it.
find_programs() {
    local version='*' found
    [[ -f ${data:-}/PG_VERSION ]] && version=$(<"$data/PG_VERSION")
    # shellcheck disable=SC2206 # the version may be a pattern
    local candidates=(/usr/lib/postgresql/$version/bin/initdb)
    found=$(printf '%s\n' "${candidates[@]}" | sort -V | tail -1)
    [[ -x $found ]] || found=$(command -v initdb || true)
    [[ -z ${WAVEJUDGE_POSTGRES_BIN:-} ]] || found=$WAVEJUDGE_POSTGRES_BIN/initdb
    [[ -x $found ]] || die "PostgreSQL is missing: install it, or set WAVEJUDGE_POSTGRES_BIN"
    dirname "$(realpath "$found")"
}

# PostgreSQL refuses to run as root, so root runs it as an account without rights. That account may
# be unable to enter a parent of the folder, such as /root. Then a user namespace lets root's own
# files be used under another user id, or else the account gets the right to pass through folders.
choose_account() {
    as_owner=()
    ((EUID == 0)) || return 0
    local account=nobody
    id postgres &>/dev/null && account=postgres
    local plain=(setpriv --reuid "$account" --regid "$(id -g "$account")" --clear-groups)
    local searching=("${plain[@]}" --inh-caps +dac_read_search --ambient-caps +dac_read_search)
    local mapped=(unshare --map-user="$(id -u "$account")" --map-group="$(id -g "$account")")
    if "${plain[@]}" ls -d "$folder" "$programs/initdb" &>/dev/null; then
        as_owner=("${plain[@]}")
    elif "${mapped[@]}" ls -d "$folder" "$programs/initdb" &>/dev/null; then
        as_owner=("${mapped[@]}") account=root
    elif "${searching[@]}" ls -d "$folder" &>/dev/null; then
        as_owner=("${searching[@]}")
    else
        die "the account $account cannot reach $folder: choose a folder that it can"
    fi
    owner=$account
}

# A socket's path holds about 100 bytes, and PostgreSQL splits its list of them at commas.
socket_folder() {
    if ((${#folder} <= 80)) && [[ $folder != *[!A-Za-z0-9/._-]* ]]; then
        echo "$folder"
    else
        echo "/tmp/wavejudge-$EUID-$(sha256sum <<<"$folder" | cut -c1-16)"
    fi
}

print_url() {
    echo "postgresql:///postgres?host=$(socket_folder)&port=5432&user=wavejudge"
}

control() {
    (cd / && "${as_owner[@]}" "$programs/pg_ctl" --pgdata "$data" --silent --timeout 300 "$@")
}

claim() {
    [[ ! -L $1 ]] || die "$1 is a link"
    mkdir -p "$1"
    chmod 700 "$1"
    [[ -z ${owner:-} || $(stat -c %U "$1") == "$owner" ]] || chown -hR "$owner:" "$1"
}

# It is made under another name, so that an interrupted start leaves no half of a database.
create() {
    local durability=()
    [[ $* == *fsync=off* ]] && durability=(--no-sync)
    rm -rf "$data.new"
    (cd / && "${as_owner[@]}" "$programs/initdb" --pgdata "$data.new" --username wavejudge \
        --auth trust --encoding UTF8 --locale C.UTF-8 "${durability[@]}" >/dev/null)
    mv "$data.new" "$data"
}

start() {
    claim "$folder"
    claim "$(socket_folder)"
    [[ -d $data ]] || create "$@"
    if ! control status >/dev/null; then
        local options
        options=$(printf '%q ' -h '' -p 5432 -k "$(socket_folder)" "$@")
        if ! control start --log "$folder/postgres.log" --options "$options" </dev/null; then
            tail -5 "$folder/postgres.log" >&2
            die "PostgreSQL did not start"
        fi
    fi
    print_url
}

# The account is that of the start, because the folder's place decides it.
stop() {
    [[ -f $data/postmaster.pid ]] && control status >/dev/null || return 0
    control stop --mode "${1:-fast}"
    [[ $(socket_folder) == "$folder" ]] || rm -rf "$(socket_folder)"
}

command=${1:-}
if [[ $command == bin ]]; then
    find_programs
    exit
fi
[[ $command =~ ^(start|stop|url)$ && -n ${2:-} ]] || die "usage: start|stop|url DIR, or bin"
folder=$(realpath -m "$2")
data=$folder/data
shift 2
if [[ $command == url ]]; then
    print_url
    exit
fi
[[ $command == start || -d $folder ]] || exit 0
mkdir -p "$folder"
programs=$(find_programs)
choose_account
if [[ $command == start ]]; then start "$@"; else stop "$@"; fi
