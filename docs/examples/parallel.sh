#!/usr/bin/env bash
# Counts with GNU parallel, one shard on each core at a time, and prints the total.
#
#   parallel.sh SHARDS FOLDER ARGUMENTS...
#   parallel.sh 64 q18 queens count --size 18
#
# After a stop, run the same command again. For several machines that all see FOLDER, the inputs and
# `quadrille`, set PARALLEL='--sshlogin one,two --workdir .'.
set -euo pipefail

shards=${1:?usage: parallel.sh SHARDS FOLDER ARGUMENTS...}
folder=${2:?usage: parallel.sh SHARDS FOLDER ARGUMENTS...}
shift 2

mkdir -p "$folder"
seq "$shards" | parallel --quote --halt soon,fail=1 \
    quadrille "$@" --threads 1 --shard "{}/$shards" --checkpoint "$folder/part-{}" >&2
quadrille merge "$folder"/part-*
