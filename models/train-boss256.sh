#!/usr/bin/env bash
# Trains the built-in model.
#   train-boss256.sh PROGRAM BOSS256_FOLDER OUTPUT [further options of `train`]
set -euo pipefail
program=$1 covers=$2 output=$3
shift 3

# Neighbouring numbers come from one outing, so the split is by runs of a hundred. Of each ten runs
# the seventh calibrates, and the last two are kept for final tests.
training=() calibration=()
for cover in "$covers"/*.jpg; do
  name=${cover##*/}
  case $(((10#${name%.jpg} - 1) / 100 % 10)) in
    6) calibration+=("$cover") ;;
    8 | 9) ;;
    *) training+=("$cover") ;;
  esac
done

exec "$program" train "${training[@]}" --calibration "${calibration[@]}" -o "$output" --force \
  --source "BOSSbase 1.01 (Bas, Filler and Pevny 2011), halved to 256x256" --seed 1 "$@"
