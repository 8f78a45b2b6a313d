#!/usr/bin/env bash
# A tour of stegpool on the sample covers. Fails if a step does not give the expected result.
#   demo.sh PROGRAM OUTPUT_FOLDER
set -euo pipefail
program=$1
out=$2
covers=$(realpath --relative-to=. "$(dirname "$0")/../samples/covers")

show() {
  printf '\n$ stegpool %s\n' "$*"
  "$program" "$@"
}

expect_verdict() {
  show scan "$2"
  [[ $("$program" scan "$2" --json) == *"\"verdict\": \"$1\""* ]] ||
    { echo "The verdict should have been $1." >&2; exit 1; }
}

expect_verdict not-detected "$covers"
show simulate "$covers" -o "$out/simulated" --payload 0.3bpc --force
expect_verdict detected "$out/simulated"
