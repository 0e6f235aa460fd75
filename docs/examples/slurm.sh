#!/usr/bin/env bash
# Counts on a Slurm cluster: a job array with one shard a task, and a job that merges them.
#
#   slurm.sh SHARDS FOLDER ARGUMENTS...
#   SBATCH_TIMELIMIT=12:00:00 slurm.sh 500 /scratch/q21 queens count --size 21
#
# All nodes must see FOLDER, the inputs and `quadrille`. The count ends up in FOLDER/count.txt.
# A task that is preempted or nears its time limit saves and is requeued. After any other failure,
# run the same command again: finished shards cost nothing. CPUS sets the cores of a task.
set -euo pipefail

role=${QUADRILLE_ROLE:-submit}
shards=${1:?usage: slurm.sh SHARDS FOLDER ARGUMENTS...}
folder=${2:?usage: slurm.sh SHARDS FOLDER ARGUMENTS...}
shift 2

case $role in
submit)
    mkdir -p "$folder"
    array=$(sbatch --parsable --array="1-$shards" --cpus-per-task="${CPUS:-1}" \
        --requeue --signal=B:USR1@60 --output="$folder/log-%a.txt" --open-mode=append \
        --export=ALL,QUADRILLE_ROLE=count "$0" "$shards" "$folder" "$@")
    array=${array%%;*}
    merge=$(sbatch --parsable --dependency="afterok:$array" --kill-on-invalid-dep=yes \
        --output="$folder/log-merge.txt" --export=ALL,QUADRILLE_ROLE=merge "$0" "$shards" "$folder")
    echo "job $array counts, and job ${merge%%;*} will write $folder/count.txt"
    ;;
count)
    quadrille "$@" --threads "${SLURM_CPUS_PER_TASK:-1}" \
        --shard "$SLURM_ARRAY_TASK_ID/$shards" --checkpoint "$folder/part-$SLURM_ARRAY_TASK_ID" &
    counter=$!
    stop() { kill -TERM "$counter" 2>/dev/null || true; wait "$counter" || true; }
    trap 'stop; scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"; exit 143' USR1
    trap 'stop; exit 143' TERM
    wait "$counter"
    ;;
merge)
    count=$(quadrille merge "$folder"/part-*)
    echo "$count" >"$folder/count.txt"
    ;;
esac
