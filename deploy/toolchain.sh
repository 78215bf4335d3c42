#!/usr/bin/env bash
# On Debian, unpacks what the system's clang needs to build HIP for gfx1201: the headers and device
# libraries of a newer suite. The judge uses them where it finds no ROCm that can build.
#
#   deploy/toolchain.sh FOLDER
#
# It installs nothing, and needs no privileges. FOLDER/fetched then lists the Debian packages of the
# compiler that suits them.
set -euo pipefail
shopt -s nullglob

# shellcheck source=deploy/newer-debian.sh
source "$(dirname "$0")/newer-debian.sh"

mkdir -p "${1:?usage: deploy/toolchain.sh FOLDER}"
folder=$(realpath "$1")

say() {
    echo "toolchain: $*" >&2
}

newest_first() {
    if (($#)); then printf '%s\n' "$@" | sort -rV; fi
}

# Device libraries from a newer LLVM than the compiler's cannot be read.
can_link() {
    local library
    for library in "$folder"/usr/lib/{*,llvm*/lib/clang/*}/amdgcn/bitcode/oclc_isa_version_1201.bc; do
        [[ -f $library ]] && "$clang" --target=amdgcn-amd-amdhsa -mcpu=gfx1201 -nogpulib -w -c \
            -x ir "${library%/*}/ocml.bc" -o /dev/null 2>/dev/null && return
    done
    return 1
}

unpack() {
    rm -f "$scratch"/*.deb
    (cd "$scratch" && private_apt apt-get download "$@" >/dev/null) || return 1
    local package
    for package in "$scratch"/*.deb; do
        dpkg -x "$package" "$folder"
    done
}

try_suite() {
    local libraries
    open_suite "$1" || return 1
    say "fetching HIP headers and device libraries from Debian's $1 suite"
    rm -rf "${folder:?}/usr"
    unpack libamdhip64-dev || return 1
    unpack libhipcub-dev librocprim-dev librocthrust-dev ||
        say "hipCUB and rocThrust could not be fetched; submissions cannot use them"
    for libraries in $(private_apt apt-cache pkgnames rocm-device-libs | sort -rV); do
        rm -rf "${folder:?}/usr/lib" "${folder:?}/usr/share"
        unpack "$libraries" && can_link && return
    done
    return 1
}

if ! is_debian; then
    : >"$folder/fetched"
    exit
fi
clang=$(newest_first /usr/lib/llvm-[1-9][0-9]/bin/clang | sed -n 1p)
if [[ $clang ]] && { can_link || try_suite forky || try_suite sid; }; then
    major=${clang//[^0-9]/}
    echo "clang-$major, lld-$major" >"$folder/fetched"
    exit
fi
rm -rf "${folder:?}/usr"
say "that needs clang-22 and lld-22, and a Debian mirror that has the forky or sid suite"
exit 1
