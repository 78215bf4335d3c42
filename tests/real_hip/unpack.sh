#!/usr/bin/env bash
# Unpacks Debian's libamdhip64 under FOLDER, with every library that it needs, the C library too.
set -euo pipefail

# shellcheck source=deploy/newer-debian.sh
source "$(dirname "$0")/../../deploy/newer-debian.sh"

folder=${1:?usage: tests/real_hip/unpack.sh FOLDER}
open_suite forky
runtime=$(private_apt apt-cache pkgnames libamdhip64- | grep -E '[0-9]$' | sort -V | tail -n 1)
private_apt apt-get install --download-only --no-install-recommends -y "$runtime" >/dev/null
mkdir -p "$folder"
for package in "$scratch"/cache/archives/*.deb; do
    dpkg -x "$package" "$folder"
done
touch "$folder/unpacked"
