#!/usr/bin/env bash
# Installs what is missing for a purpose: build, run, test or bench.
set -euo pipefail
