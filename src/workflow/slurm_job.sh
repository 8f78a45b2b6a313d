# With no arguments, this script submits the parts that are not done, each step after the last.
# Slurm then runs it with a step's number. A finished part leaves a mark in done/.
set -u
last=$((${#steps[@]} - 1))
most_rounds=3

# The parts of a step that have left no mark, separated by commas.
missing() {
  local part list=
  for ((part = 1; part <= parts[$1]; part++)); do
    [[ -e $folder/done/$1.$part ]] || list+=,$part
  done
  echo "${list#,}"
}

submit() {
  local round=$1 step list id options submitted=()
  for ((step = 0; step <= last; step++)); do
    list=$(missing $step)
    [[ -n $list ]] || continue
    options=(--parsable --chdir="$folder" --job-name="stegpool-${steps[step]}")
    [[ $list == "$(seq -s, "${parts[step]}")" ]] && list=1-${parts[step]}
    ((divided[step])) && options+=(--array="$list")
    # After any end, not only success: the last step sees to the parts that failed.
    ((${#submitted[@]})) && options+=(--dependency="afterany:$id")
    if ! id=$(sbatch "${options[@]}" "$folder/job.sh" $step "$round"); then
      ((${#submitted[@]})) && scancel "${submitted[@]}"
      exit 1
    fi
    id=${id%%;*}
    submitted+=("$id")
    echo "submitted ${steps[step]} $id"
  done
}

if (($# == 0)); then
  submit 1
  exit 0
fi

step=$1 round=$2 part=1
((divided[step])) && part=$SLURM_ARRAY_TASK_ID
for ((earlier = 0; earlier < step; earlier++)); do
  list=$(missing $earlier)
  [[ -n $list ]] || continue
  echo "Part $list of the step '${steps[earlier]}' did not finish in round $round."
  ((step == last)) || exit 0
  if ((round == most_rounds)); then
    echo "Giving up. Its log has the cause; once that is fixed, run: bash $folder/job.sh" >&2
    exit 1
  fi
  submit $((round + 1))
  exit 0
done

cd "$start" && "run_$step" "$part" && touch "$folder/done/$step.$part"
