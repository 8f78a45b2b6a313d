#!/usr/bin/env bash
# Trains the built-in policy, or measures it on the covers that are kept for final tests.
#   policy.sh PROGRAM BOSS256_FOLDER train -o OUTPUT [further options of `net train`]
#   policy.sh PROGRAM BOSS256_FOLDER evaluate [further options of `net evaluate`]
set -euo pipefail
program=$1 covers=$2 action=$3
shift 3

# The split of train-boss256.sh. The seventh run of each ten was used to choose the settings.
training=() tests=()
for cover in "$covers"/*.jpg; do
  name=${cover##*/}
  case $(((10#${name%.jpg} - 1) / 100 % 10)) in
    6) ;;
    8 | 9) tests+=("$cover") ;;
    *) training+=("$cover") ;;
  esac
done

case $action in
  train) exec "$program" net train policy "${training[@]}" "$@" ;;
  evaluate) exec "$program" net evaluate --train "${training[@]}" --test "${tests[@]}" "$@" ;;
  *) echo "policy.sh: the action is train or evaluate, not $action" >&2 && exit 2 ;;
esac
