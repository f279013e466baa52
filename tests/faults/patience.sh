#!/usr/bin/env bash
# Host code is charged for what it uses, and for nothing else.
# shellcheck source=tests/faults/faults.sh
source "$(dirname "$0")/faults.sh"

# Host code that leaves its process's id in $work/id, and waits for $work/go.
handshake="FILE *id = fopen(\"$work/id\", \"w\"); fprintf(id, \"%d\", getpid()); fclose(id);
    while (access(\"$work/go\", F_OK) != 0) usleep(1000);"

# Sets $grader, and returns once the handshake is reached.
start_grading() {
    "$program" grade 1 --json "${course[@]}" >"$work/out" &
    grader=$!
    eventually test -s "$work/id"
}

test_much_printing() {
    # Each line wakes the grader.
    solve_with 'for (int i = 0; i < 20000; i++) { printf("%d\n", i); fflush(stdout); usleep(1); }'
    expect "twenty thousand lines" "$(graded)" pass
}

test_a_paused_grader() {
    limit call_seconds=3
    solve_with "$handshake"
    start_grading
    kill -STOP "$grader"
    touch "$work/go"
    sleep 4
    kill -CONT "$grader"
    wait "$grader" || true
    expect "a pause longer than a call may take" "$(verdict)" pass
}

test_a_busy_machine() {
    limit call_seconds=3
    solve_with "$handshake
        if (access(\"$work/done\", F_OK) != 0) while (clock() < CLOCKS_PER_SEC) continue;
        fclose(fopen(\"$work/done\", \"w\"));"
    local core others=()
    core=$(taskset -cp $$ | sed 's/.*[ ,-]//')
    start_grading
    taskset -acp "$core" "$(<"$work/id")" >/dev/null
    for _ in 1 2 3 4; do
        timeout 100 taskset -c "$core" bash -c "until [[ -e '$work/done' ]]; do :; done" &
        others+=($!)
    done
    touch "$work/go"
    wait "$grader" || true
    touch "$work/done"
    wait "${others[@]}" || true
    expect "one second of work on a fifth of a core" "$(verdict)" pass
}

test_no_end() {
    limit call_seconds=1
    for body in ';' 'sleep(1);' 'puts("more");' '{ usleep(20000); fputs("more", stderr); }' \
        'cudaDeviceSynchronize();'; do
        solve_with "for (volatile int yes = 1; yes;) $body"
        expect "a loop over $body" "$(graded)" "fail timeout"
    done
}

test_ended_from_outside() {
    solve_with "$handshake"
    start_grading
    kill -KILL "$(<"$work/id")"
    touch "$work/go"
    wait "$grader" || true
    expect "as when memory runs out" "$(verdict)" error
    expect "it is tried again" "$(graded)" pass
}

# Each ends by itself well past the cap, so that a grader with none harms nothing.
test_caps() {
    limit memory_megabytes=1000 disk_megabytes=50
    solve_with 'static std::vector<std::vector<char>> held;
        for (int i = 0; i < 1500; i++) held.emplace_back(1 << 20);'
    expect "memory" "$(graded)" "fail crash"
    expect_text "names its cap" "$work/out" "1000 MB of memory"
    solve_with 'for (int i = 0; i < 6; i++) if (fork() == 0) {
            static char *volatile held = (char *)malloc(250 << 20);
            memset(held, 1, 250 << 20); sleep(30); _exit(0); }
        sleep(8);'
    expect "memory in many processes" "$(graded) $(field pattern)" "fail crash memory-cap"

    solve_with "static char block[1 << 20]; FILE *file = fopen(\"$work/big\", \"w\");
        for (int i = 0; i < 200; i++) fwrite(block, 1, sizeof block, file);"
    expect "one file" "$(graded) $(field pattern)" "fail crash disk-cap"
    expect_text "names its cap" "$work/out" "50 MB of disk"
    solve_with 'static char block[1 << 20];
        for (int i = 0; i < 200; i++) {
            char name[] = "fileXXXXXX"; const int fd = mkstemp(name);
            write(fd, block, sizeof block); close(fd); usleep(10000); }'
    expect "many files" "$(graded) $(field pattern)" "fail crash disk-cap"
}

"test_$1"
((failures == 0))
