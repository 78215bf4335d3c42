#!/usr/bin/env bash
# Runs a whole site from a built checkout until Ctrl-C: PostgreSQL, the server, a worker for the
# emulator, and one for the GPU if there is one. It starts again whichever of them crashes.
# `make run` builds and then calls this.
#
#   PORT           on 127.0.0.1; default 8080, and 0 picks a free one
#   DATA           the folder of the database and the logs; default ./data
#   DATABASE_URL   an existing PostgreSQL, in place of a private one under DATA
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
programs=$root/build/bin
port=${PORT:-8080}
data=$(realpath -m -- "${DATA:-data}")
server=
token=
declare -A workers=() # process IDs, by device
declare -A started_at=() pauses=() due_at=() # of each part, in seconds
owns_database=false

readonly exit_of_refusal=2 # a worker's, when the server does not take its token
readonly longest_pause=60

fail() {
    printf 'wavejudge: %s\n' "$@" >&2
    exit 1
}

# Starts a program with its output in a log. It gets a session of its own, so that Ctrl-C reaches
# only this script, which stops things in order; and it ends if this script is killed outright.
launch() {
    local name=$1 log=$data/logs/$1.log
    shift
    [[ ! -e $log ]] || mv -f "$log" "$log.previous"
    : >"$log"
    started_at[$name]=$SECONDS
    setsid setpriv --pdeathsig TERM "$@" </dev/null >>"$log" 2>&1 {lock}>&- &
}

is_alive() {
    kill -0 "$1" 2>/dev/null
}

# Waits until the process has logged the event. False if it ended first.
await_event() {
    local process=$1 log=$data/logs/$2.log event=$3
    until grep -q "\"event\":\"$event\"" "$log"; do
        is_alive "$process" || return 1
        sleep 0.1
    done
}

last_words() {
    tail -n 5 "$data/logs/$1.log"
}

stop_all() {
    trap '' INT TERM HUP
    local process
    for process in "${workers[@]}"; do kill -INT "$process" 2>/dev/null || true; done
    # A worker that is still starting has no handler yet, and a background job ignores SIGINT.
    for process in "${workers[@]}"; do kill -TERM "$process" 2>/dev/null || true; done
    for process in "${workers[@]}"; do wait "$process" 2>/dev/null || true; done
    if [[ $server ]] && kill -TERM "$server" 2>/dev/null; then wait "$server" || true; fi
    if $owns_database; then "$root/deploy/postgres.sh" stop "$data/postgres"; fi
}

claim_data_folder() {
    mkdir -p "$data/logs" || fail "cannot make the folder $data; choose another with DATA="
    exec {lock}>"$data/lock"
    flock -n "$lock" || fail "another Wavejudge is using $data; stop it, or choose another DATA="
}

start_database() {
    if [[ -z ${DATABASE_URL:-} ]]; then
        owns_database=true
        DATABASE_URL=$("$root/deploy/postgres.sh" start "$data/postgres" {lock}>&-)
    fi
    export WAVEJUDGE_DATABASE_URL=$DATABASE_URL
    unset DATABASE_URL
}

launch_server() {
    launch server "$programs/wavejudge-server" --listen "127.0.0.1:$port"
    server=$!
}

start_server() {
    launch_server
    await_event "$server" server listening ||
        fail "the server did not start:" "$(last_words server)"
    port=$(sed -n '/"event":"listening"/s/.*"port":\([0-9]*\).*/\1/p' "$data/logs/server.log")
}

# WSL 2 has one node for every vendor's card, and lends NVIDIA's library where there is one.
devices() {
    echo emu
    [[ ! -e /dev/kfd && ! -e /dev/dxg ]] || echo hip
    [[ ! -e /dev/nvidiactl && ! -e /usr/lib/wsl/lib/libcuda.so.1 ]] || echo cuda
}

launch_worker() {
    WAVEJUDGE_DATABASE_URL='' WAVEJUDGE_WORKER_TOKEN=$token launch "worker-$1" \
        "$programs/wavejudge" worker --server "http://127.0.0.1:$port" --device "$1"
    workers[$1]=$!
}

start_workers() {
    local device
    token=$("$programs/wavejudge-server" worker-token "local-$HOSTNAME")
    for device in $(devices); do
        launch_worker "$device"
    done
    for device in "${!workers[@]}"; do
        await_event "${workers[$device]}" "worker-$device" ready && continue
        printf 'The %s worker did not start:\n%s\n' "$device" "$(last_words "worker-$device")" >&2
        unset "workers[$device]"
    done
    ((${#workers[@]})) || fail "no worker could start, so nothing can be judged"
}

greet() {
    local password
    password=$("$programs/wavejudge-server" first-admin)
    printf '\nWavejudge is running at http://127.0.0.1:%s\n\n' "$port"
    if [[ $password ]]; then
        printf '  Sign in as the first admin. This is shown only once.\n\n'
        printf '      username: admin\n      password: %s\n\n' "$password"
    else
        printf '  A lost admin password can be replaced:\n'
        if $owns_database; then printf '      DATABASE_URL=%q \\\n' "$WAVEJUDGE_DATABASE_URL"; fi
        printf '      %q reset-admin admin\n\n' "$programs/wavejudge-server"
    fi
    if [[ ${!workers[*]} == emu ]]; then
        printf '  No card is in use. If there is one, %q doctor says why.\n' "$programs/wavejudge"
    fi
    printf '  Judging on: %s. Data and logs: %s. Ctrl-C stops it.\n' "${!workers[*]}" "$data"
}

# Whether to start a stopped part now. One that keeps stopping waits twice as long each time.
is_due() {
    local name=$1
    if [[ -z ${due_at[$name]:-} ]]; then
        local pause=$((2 * ${pauses[$name]:-0} + 1))
        ((SECONDS - ${started_at[$name]:-0} < longest_pause)) || pause=1
        pauses[$name]=$((pause < longest_pause ? pause : longest_pause))
        due_at[$name]=$((SECONDS + pauses[$name]))
        printf 'The %s has stopped, and starts again in %s s.\n' "$name" "${pauses[$name]}" >&2
        [[ ! -e $data/logs/$name.log ]] || last_words "$name" >&2
    fi
    ((SECONDS >= due_at[$name])) && unset "due_at[$name]"
}

mend_database() {
    local process
    if read -r process 2>/dev/null <"$data/postgres/data/postmaster.pid" && is_alive "$process"; then
        return
    fi
    is_due database || return 0
    started_at[database]=$SECONDS
    "$root/deploy/postgres.sh" start "$data/postgres" {lock}>&- >/dev/null || true
}

mend_worker() {
    local device=$1 code=0
    ! is_alive "${workers[$device]}" || return 0
    [[ ${due_at[worker-$device]:-} ]] || wait "${workers[$device]}" || code=$?
    if ((code == exit_of_refusal)); then
        unset "workers[$device]"
        printf 'The %s worker was refused by the server, most likely for a revoked token. ' "$device"
        printf 'The site stays up; the next start makes a new token.\n'
    elif is_due "worker-$device"; then
        launch_worker "$device"
    fi
}

watch_over() {
    local device
    while :; do
        # A signal ends a wait at once, and a command only when that has ended.
        sleep 0.5 {lock}>&- &
        wait $! || true
        if $owns_database; then mend_database; fi
        if ! is_alive "$server" && is_due server; then launch_server; fi
        for device in "${!workers[@]}"; do
            mend_worker "$device"
        done
    done
}

if [[ ! $port =~ ^[0-9]{1,5}$ ]] || ((10#$port > 65535)); then
    fail "PORT must be a number from 0 to 65535, not \"$port\""
fi
[[ -x $programs/wavejudge-server ]] || fail "nothing is built yet; use make run"
claim_data_folder
trap stop_all EXIT
trap 'echo; echo "Stopping."; exit 0' INT TERM HUP
start_database
start_server
start_workers
greet
watch_over
