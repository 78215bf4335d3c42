#!/usr/bin/env bash
# Finds or sets up a toolchain that builds HIP for gfx1201, and describes it in FOLDER/toolchain.conf.
#
# Usage: deploy/toolchain.sh FOLDER
#
# It takes the first that passes a test compile: ROCm (ROCM_PATH or /opt/rocm), the system's own
# packages, or the system's clang with headers and device libraries unpacked under FOLDER from a
# newer Debian suite. It installs nothing, and needs no privileges.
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

hip_version() {
    awk '$2 ~ /^HIP_VERSION_(MAJOR|MINOR)$/ { printf "%s.", $3 } END { print 0 }' \
        "$1/include/hip/hip_version.h"
}

can_build() {
    local clang=$1 root=$2 bitcode=$3
    printf '%s\n' '#include <hip/hip_runtime.h>' '#include <hip/hip_fp16.h>' \
        '__global__ void probe(float *x) { *x = expf(__shfl_down_sync(~0ull, *x, 1)); }' |
        "$clang" -x hip - --offload-arch=gfx1201 -O1 --rocm-path="$root" \
            --hip-version="$(hip_version "$root")" --rocm-device-lib-path="$bitcode" \
            -D__AMDGCN_WAVEFRONT_SIZE=32 -DHIP_ENABLE_WARP_SYNC_BUILTINS --offload-device-only \
            --no-gpu-bundle-output -o "$scratch/probe" 2>"$scratch/log"
}

# Paths under FOLDER are written relative to it, so that it can be moved.
describe() {
    printf '%s\n' "clang=$(realpath "$1")" "root=${2#"$folder"/}" "bitcode=${3#"$folder"/}" \
        "hip=$(hip_version "$2")" >"$folder/toolchain.conf"
    say "$1 with HIP $(hip_version "$2") from $2"
}

# Tries the headers under ROOT with each of the compilers that follow it.
try_root() {
    local root=$1 clang library
    shift
    [[ -f $root/include/hip/hip_version.h ]] || return 1
    for clang in "$@"; do
        [[ -x $clang ]] || continue
        while read -r library; do
            if [[ -f $library ]] && can_build "$clang" "$root" "${library%/*}"; then
                describe "$clang" "$root" "${library%/*}"
                return 0
            fi
        done < <(newest_first \
            "$root"/{.,lib/*,lib/llvm*/lib/clang/*}/amdgcn/bitcode/oclc_isa_version_1201.bc)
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

# Device libraries from a newer LLVM than the compiler's cannot be read, so each is tried in turn.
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
        unpack "$libraries" && try_root "$folder/usr" "${compilers[@]}" && return 0
    done
    return 1
}

rocm=${ROCM_PATH:-/opt/rocm}
mapfile -t compilers < <(newest_first /usr/lib/llvm-{19,[2-9][0-9]}*/bin/clang; echo /usr/bin/clang)

try_root "$rocm" "$rocm/lib/llvm/bin/clang" "$rocm/llvm/bin/clang" && exit
try_root /usr "${compilers[@]}" && exit
try_root "$folder/usr" "${compilers[@]}" && exit
if [[ -x ${compilers[0]} ]]; then
    try_suite forky && exit
    try_suite sid && exit
fi

[[ -s $scratch/log ]] && head -n 20 "$scratch/log" >&2
say "nothing here can build for gfx1201. Install ROCm 6.4 or later (and set ROCM_PATH if it is not"
say "in /opt/rocm), or on Debian install clang-22 and lld-22 and let this script reach your mirror."
exit 1
