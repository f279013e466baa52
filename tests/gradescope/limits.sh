#!/usr/bin/env bash
# The autograder in a container that is short of time and memory. Files imitate its control group.
# shellcheck source=tests/setup/machine.sh
source "$(dirname "${BASH_SOURCE[0]}")/../setup/machine.sh"

need jq
((EUID == 0)) || bwrap --unshare-all --ro-bind / / true || skip "there is no way to confine code"
workbook=$build/bin/workbook
results=autograder/results/results.json
export WORKBOOK_HOME=$scratch/home WORKBOOK_CACHE=$build/test-cache
export WORKBOOK_SYSTEM_ROOT=$scratch/system
mkdir -p home autograder/{source,submission,results}
printf '[course]\nformat = 1\nchapters = 0-1\n[limits]\ncall_seconds = 600\n' >home/course.ini

# hand_in CHAPTER [STATEMENTS]: the textbook solution, which runs these first in each call.
hand_in() {
    {
        printf '#include <%s.h>\n' signal stdlib string unistd
        sed "/^cudaError_t ${1#*_}(/{n; s|^{|{ ${2-}|}" "$source_folder/solutions/$1/textbook.cu"
    } >"autograder/submission/${1#*_}.cu"
}

# scores_are JSON: null stands for a chapter that was not judged.
scores_are() {
    output=$(<"$results")
    [[ $(jq -c '[.tests[].score]' "$results") == "$1" ]] || fail "the scores should be $1"
}

needs_review() {
    jq -e .extra_data.needs_review "$results" >/dev/null || fail "it should ask for a review"
}

test_a_kill_loses_no_finished_chapter() {
    hand_in 00_first_launch
    hand_in 01_vector_double 'for (;;) pause();'
    TMPDIR=$scratch "$workbook" gradescope-run autograder 2>/dev/null &
    local grader=$! patience=$((SECONDS + 180)) seen=' ' scores=
    while [[ $scores != '[85,null]' ]] && ((SECONDS < patience)); do
        [[ ! -e $results ]] || scores=$(jq -c '[.tests[].score]' "$results") || scores=torn
        [[ $seen == *" $scores "* ]] || seen+="$scores "
        sleep 0.1
    done
    kill -KILL "$grader"
    wait "$grader" || true
    [[ $(xargs <<<"$seen") == '[null,null] [85,null]' ]] || fail "on the way, it held: $seen"
    scores_are '[85,null]'
    needs_review
    says '"score": 85.0, "execution_time"' "not judged, which is not a zero"
}

# The second chapter was not handed in, so it takes no time to find its 0.
test_stops_in_time() {
    hand_in 00_first_launch 'for (;;) pause();'
    echo 20 >autograder/source/timeout-seconds
    exits 0 timeout 120 "$workbook" gradescope-run autograder
    scores_are '[null,0]'
    needs_review
    says "seconds that the autograder can give it"
}

# This is right on a machine with more memory, so it must not fail; nor may it harm the next.
outgrow_the_container() {
    hand_in 00_first_launch \
        'static char *volatile all = (char *)memset(malloc(1200 << 20), 1, 1200 << 20); sleep(2);'
    hand_in 01_vector_double
    exits 0 "$workbook" gradescope-run autograder
    scores_are '[null,85]'
    needs_review
    says "976 MB of memory"
}

test_memory_follows_cgroup_2() {
    system_file /proc/self/cgroup 0::/task/container
    system_file /sys/fs/cgroup/task/container/memory.max max
    system_file /sys/fs/cgroup/task/memory.max $((1024 << 20))
    outgrow_the_container
}

# As under Docker, the group's own folder is mounted as the top.
test_memory_follows_cgroup_1() {
    system_file /proc/self/cgroup $'5:cpu,cpuacct:/task/container\n4:memory:/task/container\n0::/'
    system_file /sys/fs/cgroup/memory/memory.stat "rss 0"$'\n'"hierarchical_memory_limit $((1024 << 20))"
    outgrow_the_container
}

test_a_kill_by_the_kernel_is_no_crash() {
    local kills=0
    sed -i 's/0-1/0/' home/course.ini
    hand_in 00_first_launch 'raise(SIGKILL);'
    system_file /proc/self/cgroup 0::/
    system_file /sys/fs/cgroup/memory.events "oom_kill 0"
    "$workbook" gradescope-run autograder 2>/dev/null &
    while kill -0 $! 2>/dev/null; do
        echo "oom_kill $((++kills))" >events && mv events system/sys/fs/cgroup/memory.events
        sleep 0.2
    done
    wait $!
    scores_are '[null]'
    says "MB of memory ran out"
}

test_takes_in_a_students_own_header() {
    sed -i 's/0-1/1/' home/course.ini
    hand_in 01_vector_double 'if (!IS_MINE) abort();'
    sed -i '1i #include "util/mine.cuh"' autograder/submission/vector_double.cu
    echo '#define IS_MINE 1' >autograder/submission/mine.cuh
    exits 0 "$workbook" gradescope-run autograder
    scores_are '[85]'
}

test_bundle_records_the_timeout() {
    need unzip
    exits 3 env WORKBOOK_GRADESCOPE_SECONDS=10m "$workbook" gradescope bundle.zip --chapters 0
    says "from 1 to 2400"
    exits 0 env WORKBOOK_GRADESCOPE_SECONDS=1200 "$workbook" gradescope bundle.zip --chapters 0
    [[ $(unzip -p bundle.zip timeout-seconds) == 1200 ]] || fail "it should record 1200"
}

test_setup_without_nvcc_takes_the_instructors_from_wheels() {
    local bundle=autograder/source
    mkdir -p $bundle/workbook/common
    cp -R "$source_folder/common/setup" $bundle/workbook/common
    cp "$source_folder/harness/class/handout/templates/setup.sh" $bundle
    printf 13.1.80 >$bundle/cuda-version
    # shellcheck disable=SC2016 # the launcher's mock expands them
    program $bundle/workbook/workbook 'echo "$WORKBOOK_SETUP $WORKBOOK_CUDA_VERSION $WORKBOOK_PREFIX"'
    unset CUDACXX CUDA_HOME CUDA_PATH
    hide nvcc apt-get curl
    exits 0 bash $bundle/setup.sh
    says "pip 13.1 /opt/"
}

"test_$test_name"
