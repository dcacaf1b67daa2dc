# shellcheck shell=bash
# Shared by the programs of this folder.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$root/.mvn/launch.sh"

train() { run_java "$@" train "$scratch"; }
