# shellcheck shell=bash
# Sourced by scripts that download from a newer Debian suite without installing anything. It makes
# the folder $scratch, and removes it at the end.

readonly keyring=/usr/share/keyrings/debian-archive-keyring.gpg
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

is_debian() {
    grep -qx 'ID=debian' /etc/os-release
}

debian_mirror() {
    local release
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016 # apt expands these fields
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' |
        awk -v own="^($release|(old)*stable|testing|unstable)\$" '$2 ~ own && !found++ { print $1 }
            END { exit !found }'
}

# apt, with a sources list and a state of its own. It checks signatures as usual.
private_apt() {
    local tool=$1
    shift
    "$tool" -q -o Dir::Etc::SourceList="$scratch/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$scratch/lists" -o Dir::State::Status=/dev/null \
        -o Dir::Cache="$scratch/cache" -o Acquire::Languages=none -o Acquire::Retries=3 \
        -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=true \
        -o APT::Get::List-Cleanup=false "$@"
}

# Points private_apt at these suites of this system's own mirror. False where there is none.
open_suite() {
    local mirror suite
    [[ -f $keyring ]] && mirror=$(debian_mirror) || return 1
    mkdir -p "$scratch/lists/partial" "$scratch/cache/archives/partial"
    for suite; do
        echo "deb [signed-by=$keyring] $mirror $suite main"
    done >"$scratch/sources.list"
    private_apt apt-get update >/dev/null
}
