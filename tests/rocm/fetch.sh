#!/usr/bin/env bash
# Unpacks Debian's build of ROCm, from the oldest suite that has that major version.
#
#   tests/rocm/fetch.sh MAJOR FOLDER
#
#   FOLDER/rocm     the runtime, the headers and the device libraries, laid out as AMD's own are
#   FOLDER/system   the other libraries that the runtime needs, with a C library and its loader
#   FOLDER/usr      the rest of what it expects under /usr
set -euo pipefail
shopt -s nullglob

# shellcheck source=deploy/newer-debian.sh
source "$(dirname "$0")/../../deploy/newer-debian.sh"

usage="usage: tests/rocm/fetch.sh MAJOR FOLDER"
runtime=libamdhip64-${1:?$usage}
folder=${2:?$usage}

find_suite() {
    local suite
    for suite in forky sid experimental; do
        open_suite "$suite" || return 1
        [[ $(private_apt apt-cache pkgnames "$runtime") ]] && echo "$suite" && return
    done
    return 1
}

suite=$(find_suite) || {
    echo "fetch.sh: this system's mirror has no Debian suite with $runtime" >&2
    exit 1
}
echo "fetching $runtime from Debian's $suite suite"
libraries=$(private_apt apt-cache pkgnames rocm-device-libs | sort -V | tail -n 1)
wanted=("$runtime" libamdhip64-dev libhipcub-dev librocthrust-dev "$libraries")
if [[ $suite == experimental ]]; then
    open_suite experimental sid
    wanted+=(libc6/sid libc-gconv-modules-extra/sid)
fi
private_apt apt-get install --download-only --no-install-recommends -y -t "$suite" "${wanted[@]}" \
    >/dev/null

tree=$scratch/tree
for package in "$scratch"/cache/archives/*.deb; do
    dpkg -x "$package" "$tree"
done
rm -rf "$folder"
mkdir -p "$folder"/{rocm/lib,system,usr/{lib,share}}
rm -rf "$tree"/usr/include/clang
mv "$tree"/usr/include "$folder/rocm"
mv "$(find "$tree" -type d -name amdgcn)" "$folder/rocm"
mv "$tree"/usr/lib/x86_64-linux-gnu/lib{amdhip64,hsa-runtime64,amd_comgr}.so* "$folder/rocm/lib"
mv "$tree"/usr/lib/x86_64-linux-gnu/*.so* "$folder/system"
mv "$tree"/usr/lib/llvm-* "$folder/usr/lib"
mv "$tree"/usr/share/libdrm "$folder/usr/share"
touch "$folder/fetched"
