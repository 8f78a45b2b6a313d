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

# A real file at the default rate. The scan's verdict on it is shown, whatever it is.
secret=$(realpath --relative-to=. "$(dirname "$0")/../samples/README.md")
echo "only a demonstration" >"$out/passphrase.txt"
show capacity "$covers"
show hide "$secret" "$covers" -o "$out/hidden" --passphrase-file "$out/passphrase.txt" --force
show reveal "$out/hidden" -o "$out/revealed.md" --passphrase-file "$out/passphrase.txt" --force
cmp "$secret" "$out/revealed.md"
show scan "$out/hidden"
