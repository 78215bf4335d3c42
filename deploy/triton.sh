#!/usr/bin/env bash
# Installs Triton 3.6, with a Python of its own, from conda-forge: deploy/triton.sh FOLDER
set -euo pipefail

folder=$(realpath --canonicalize-missing "${1:?usage: deploy/triton.sh FOLDER}")

if ! command -v micromamba >/dev/null; then
    cat >&2 <<'END'
Installing Triton needs micromamba, and there is none on PATH. Either install micromamba and try
again, or set WAVEJUDGE_TRITON_PYTHON to a Python that already has Triton 3.6.
END
    exit 1
fi

echo "installing Triton (a download of 350 MB, and 1.2 GB on disk)"
rm -rf "$folder"
trap 'rm -rf "$folder"' ERR INT TERM
micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge \
    python=3.12 triton=3.6
"$folder/bin/python3" -c 'import triton'
touch "$folder/installed"
