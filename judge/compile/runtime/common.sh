# shellcheck shell=bash
# What hip.sh and cuda.sh share. They run in the sandbox, as
#
#   SCRIPT prepare|device|both ARCHITECTURE COMPILER ROOT [BITCODE HIP_VERSION]
#
# `prepare` fills /out, which later runs see as /prepared. The others compile /tmp/solution.hip after
# /tmp/prologue.h, and write the device module to descriptor 3 and the host library to 4.

# Prints `#define FROM TO` for each name in the HEADERS that starts with OWN (hip or cuda), where FROM
# is the other vendor's spelling. names.txt has those that differ by more than the prefix.
define_names() {
    local own=$1
    shift
    grep -ohE '\b((hip|cuda)[A-Z]\w*|(HIP|CUDART)_\w+)' "$@" | sort -u | awk -v own="$own" '
        function define(from, to) { if (!seen[from]++) print "#define", from, to }
        function swap(cuda, hip,    to, name) {
            to = own == "hip" ? hip : cuda
            if (index($1, to) != 1) return 0
            name = (own == "hip" ? cuda : hip) substr($1, length(to) + 1)
            define(name, $1)
            return 1
        }
        NR == FNR { if (NF == 2) own == "hip" ? define($1, $2) : define($2, $1); next }
        { swap("cudaDevAttr", "hipDeviceAttribute") || swap("cuda", "hip") ||
              (constants && swap("CUDART_", "HIP_")) }
    ' constants="${CONSTANTS:-}" "${NAMES:-/judge/names.txt}" -
}

# Writes the header NAME under /out/include, with the LINES that follow.
write_header() {
    mkdir -p "$(dirname "/out/include/$1")"
    printf '%s\n' '#pragma once' "${@:2}" >"/out/include/$1"
}

# The runtime API is one object. COMMAND is a C++ compiler and its options.
build_api() {
    printf '#include "%s"\n' /judge/api/*.cpp |
        "$@" -x c++ - -std=c++17 -O1 -fPIC -ffunction-sections -w -I/prepared/include -c -o /out/api.o
}

# Links host.o with the LINKER that is given. The recorder supplies all that is left undefined. The
# image starts high, because the lines of discarded functions are left at address 0.
link_host() {
    "$@" -shared --eh-frame-hdr --gc-sections --version-script=/judge/exports.txt -z noexecstack \
        host.o /prepared/api.o -o host.so
}

# Shows one LOG, since both passes find most errors, and ends the script with STATUS.
finish() {
    cat "$1"
    if (($2 == 0)); then
        cat module >&3 || exit
        [[ ! -f host.so ]] || cat host.so >&4 || exit
    fi
    exit $(($2 != 0))
}
