#!/usr/bin/env bash
# `class --slurm` on a real one-node Slurm, which this starts on the loopback address and stops;
# and on imitations of its commands, for a second cluster.
# shellcheck source=tests/class/class.sh
source "$(dirname "$0")/class.sh"

PATH=$PATH:/usr/sbin
daemons=()

stop_slurm() {
    timeout 10 scancel --quiet --me 2>/dev/null || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$work"
}

free_port() {
    local port
    while port=$((20000 + RANDOM % 10000)) && grep -q ":$(printf %04X "$port") " /proc/net/tcp; do
        continue
    done
    echo "$port"
}

write_settings() {
    cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/munge
AuthInfo=socket=$work/slurm/munge.socket
StateSaveLocation=$work/slurm/state
SlurmdSpoolDir=$work/slurm/spool
SlurmctldPidFile=$work/slurm/slurmctld.pid
SlurmdPidFile=$work/slurm/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
TaskProlog=$work/slurm/prolog
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=all Nodes=localhost Default=YES State=UP
END
    # Task 0 of every array is killed as it starts. So is the first array's task 1.
    cat >slurm/prolog <<END
#!/bin/sh
if [ "\$SLURM_ARRAY_TASK_ID" = 0 ] || mkdir "$work/slurm/killed-once" 2>/dev/null; then
    kill -KILL "\$SLURM_TASK_PID"
fi
END
    chmod +x slurm/prolog
}

start_slurm() {
    export SLURM_CONF=$work/slurm/slurm.conf
    mkdir -p slurm/state slurm/spool
    write_settings
    trap stop_slurm EXIT
    (umask 077 && head -c 1024 /dev/urandom >slurm/munge.key)
    munged --foreground --force --socket "$work/slurm/munge.socket" --key-file slurm/munge.key \
        --pid-file slurm/munge.pid --seed-file slurm/munge.seed &>slurm/munged.log &
    daemons+=($!)
    for _ in {1..100}; do [[ -S slurm/munge.socket ]] || sleep 0.1; done
    slurmctld -D &>slurm/slurmctld.log &
    daemons+=($!)
    slurmd -D -N localhost &>slurm/slurmd.log &
    daemons+=($!)
    for _ in {1..60}; do
        [[ $(sinfo --noheader --format=%T 2>/dev/null) != idle ]] || return 0
        sleep 0.5
    done
    tail slurm/*.log
    return 1
}

test_slurm() {
    needs munged slurmctld slurmd sbatch
    start_slurm
    hand_in "$leaky" in/a/vector_double.cu
    hand_in "$right" in/b/vector_double.cu
    expect "a lost task is no success" \
        "$(exit_code_of "$workbook" class in --out marks --slurm --jobs 1)" 3
    expect_text "tasks that died are submitted again" err "Submitting 2 again"
    expect "and one then gives its mark" "$(mark b)" 85
    expect_text "one that dies twice is an error" marks/grades.csv 'a,a,,,"error: its Slurm task'
    class in
    expect_text "a later run takes up the array's results" out "1 graded now"
    expect "and finishes the rest" "$(mark a) $(mark b)" "0 85"
}

# The array stays queued on the cluster "far" until its second look, and only then runs.
imitate_a_second_cluster() {
    mkdir imitation
    cat >imitation/sbatch <<'END'
#!/bin/bash
printf '%q ' "${@: -2}" >"$QUEUE/arguments"
printf 'Welcome\n42;far\n'
END
    cat >imitation/squeue <<'END'
#!/bin/bash
if [[ " $* " != *" --clusters=far "* ]]; then
    echo 'slurm_load_jobs error: Invalid job id specified' >&2
    exit 1
fi
echo 'CLUSTER: far'
mkdir "$QUEUE/seen" 2>/dev/null && echo 42_0 && exit
[[ -n ${LOSES_JOBS-} ]] ||
    eval "SLURM_ARRAY_TASK_ID=0 sh marks/work/slurm/task.sh $(<"$QUEUE/arguments")" >&2
END
    printf '#!/bin/sh\necho MaxArraySize = 1001\n' >imitation/scontrol
    chmod +x imitation/*
    export QUEUE=$work/imitation PATH=$work/imitation:$PATH
}

test_another_cluster() {
    imitate_a_second_cluster
    hand_in "$right" in/a/vector_double.cu
    local options=(--slurm --sbatch=--clusters=far)
    expect "lost jobs are no success" \
        "$(LOSES_JOBS=1 exit_code_of "$workbook" class in --out marks "${options[@]}")" 3
    expect "and give no mark" "$(mark a)" null
    rmdir imitation/seen
    class in "${options[@]}"
    expect "the array is awaited on its own cluster" "$(mark a)" 85
}

run_test
