#!/usr/bin/env bash
# Runs the manual's Slurm script on a cluster of one node, and prints the count that it merged.
# One task is requeued as at a preemption, and one is warned as before its time limit.
# Both must still be running then, however slow Slurm is. So their first runs go without the memo,
# and ARGUMENTS must be a count that only the memo can finish. The time limit ends any strays.
#
# It must run in a network namespace of its own, since the cluster has no authentication:
#   unshare --net cluster.sh FOLDER SCRIPT ARGUMENTS...
set -euo pipefail
folder=$1 script=$2
shift 2
export PATH="$PATH:/usr/sbin" SLURM_CONF="$folder/slurm.conf"

[ "$(ip -o link | grep -cv -e ' lo: ' -e 'state DOWN')" = 0 ] || { echo "not isolated" >&2; exit 1; }
ip link set lo up
ip address add 127.0.0.2/8 dev lo

mkdir "$folder/bin" "$folder/state" "$folder/spool"
cat >"$folder/bin/quadrille" <<'END'
#!/bin/sh
case ${SLURM_ARRAY_TASK_ID:-}/${SLURM_RESTART_COUNT:-0} in
1/0 | 2/0) set -- "$@" --memo off --time-limit 10m ;;
esac
exec "$REAL_QUADRILLE" "$@"
END
chmod +x "$folder/bin/quadrille"
REAL_QUADRILLE=$(command -v quadrille)
export REAL_QUADRILLE PATH="$folder/bin:$PATH"

node=$(hostname -s)
echo CgroupPlugin=cgroup/v1 >"$folder/cgroup.conf"
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$node(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
AuthInfo=cred_expire=5
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
NodeName=$node NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=$node Default=YES State=UP
END
slurmctld -D >"$folder/slurmctld.log" 2>&1 &
controller=$!
slurmd -D >"$folder/slurmd.log" 2>&1 &
daemon=$!
end() {
    [ $? = 0 ] || tail -n 20 "$folder"/*.log "$folder"/parts/log-* >&2 || true
    timeout 5 scancel --partition=all || true
    kill "$daemon" "$controller"
    wait
}
trap end EXIT

await() {
    for _ in $(seq 1200); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.1
    done
    echo "gave up waiting for: $*" >&2
    return 1
}
is_idle() { [ "$(sinfo --noheader --format=%t)" = idle ]; }

await is_idle
read -r _ array _ < <("$script" 3 "$folder/parts" "$@")
await test -s "$folder/parts/part-1"
scontrol requeue "${array}_1"
await test -s "$folder/parts/part-2"
scancel --batch --signal=USR1 "${array}_2"
await test -s "$folder/parts/count.txt"
cat "$folder/parts/count.txt"
