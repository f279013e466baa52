// Races that the order of blocks hides, and their sound twins: a thread knows only what it has
// checked, however far the others happen to have got.
#include "cases.cuh"

#include <cuda/atomic>

#define IS_HIGHEST (blockIdx.x == gridDim.x - 1)

__global__ void read_beside_a_swap(int *words, int *out)
{
    // FAULT race/blocks: swap_of_another_word
    if (words[1] < 100)
        out[blockIdx.x] = 1;
    atomicCAS(&words[0], 0, 1);
    atomicAdd(&words[1], 1);
}

CASE(swap_of_another_word)
{
    Ints words(2), out(8);
    read_beside_a_swap<<<8, 1>>>(words.d, out.d);
}

__global__ void swap_once(int *count)
{
    // OPTIMISED race/blocks: swap_with_no_retry
    const int old = *count;
    atomicCAS(count, old, old + 1);
}

CASE(swap_with_no_retry)
{
    Ints count(1);
    swap_once<<<4, 1>>>(count.d);
}

// Only the last block finds anything to change, long after the others have read the same words.
__global__ void raise_by_swapping(int *highest, int *out)
{
    const int value = IS_HIGHEST ? 7 : 0;
    int old = highest[threadIdx.x];
    for (int assumed = old - 1; old < value && old != assumed;) {
        assumed = old;
        old = atomicCAS(&highest[threadIdx.x], assumed, value);
    }
    out[GID] = 1;
}

CASE(swap_only_when_needed)
{
    Ints highest(64), out(size_t{5} * 64);
    raise_by_swapping<<<5, 64>>>(highest.d, out.d);
    CHECK(highest[63] == 7);
}

__global__ void peek_then_store(int *count, int *out)
{
    if (!IS_HIGHEST) {
        atomicAdd(count, 1);
        return;
    }
    // OPTIMISED race/blocks: one_look_is_no_wait
    *out = *(volatile int *)count;
    // OPTIMISED race/blocks: one_look_is_no_wait
    *count = 100;
}

CASE(one_look_is_no_wait)
{
    Ints count(1), out(1);
    peek_then_store<<<8, 1>>>(count.d, out.d);
}

// The load's result can take the register of a value that a branch has just used.
__global__ void peek_if_asked(int *count, int *out, int peeks)
{
    if (threadIdx.x != 0)
        return;
    if (!IS_HIGHEST) {
        atomicAdd(count, 1);
        return;
    }
    if (peeks)
        // OPTIMISED race/blocks: a_look_after_a_branch_is_no_wait
        out[1] = *(volatile int *)count;
    // OPTIMISED race/blocks: a_look_after_a_branch_is_no_wait
    *count = 100;
}

CASE(a_look_after_a_branch_is_no_wait)
{
    Ints count(1), out(2);
    peek_if_asked<<<8, 32>>>(count.d, out.d, 1);
}

// Each warp waits for itself, so that far more threads have polled than a cell has slots.
__global__ void wait_then_read(int *count, int *out)
{
    if (!IS_HIGHEST) {
        atomicAdd(count, 1);
        return;
    }
    while (*(volatile int *)count < (int)((gridDim.x - 1) * blockDim.x)) {
    }
    out[threadIdx.x] = *count;
    __syncthreads();
    if (threadIdx.x == 0)
        *count = 0;
}

CASE(read_and_reset_after_a_wait)
{
    Ints count(1), out(96);
    wait_then_read<<<4, 96>>>(count.d, out.d);
    CHECK(out[40] == 3 * 96 && count[0] == 0);
}

template <bool CHECKS> __global__ void collect(int *running, int *total)
{
    const int before = atomicAdd(running, 1);
    if (CHECKS ? before == (int)gridDim.x - 1 : IS_HIGHEST) {
        *total = before + 1;
        // OPTIMISED race/blocks: highest_block_resets
        *running = 0;
    }
}

CASE(highest_block_resets)
{
    Ints running(1), total(1);
    collect<false><<<6, 1>>>(running.d, total.d);
}

CASE(last_ticket_resets)
{
    Ints running(1), total(1);
    collect<true><<<6, 1>>>(running.d, total.d);
    CHECK(total[0] == 6 && running[0] == 0);
}

__global__ void ticket_thrown_away(int *parts, int *tickets, int *total)
{
    // FAULT race/blocks: unchecked_ticket
    parts[blockIdx.x] = 1;
    __threadfence();
    atomicAdd(tickets, 1);
    __threadfence();
    if (IS_HIGHEST)
        *total = parts[0];
}

CASE(unchecked_ticket)
{
    Ints parts(4), tickets(1), total(1);
    ticket_thrown_away<<<4, 1>>>(parts.d, tickets.d, total.d);
}

// The sums pass through shared memory, beside the flag that decides the branch.
template <bool FENCES> __global__ void volatile_parts(volatile int *parts, int *tickets, int *total)
{
    __shared__ int sums[32];
    __shared__ int ticket;
    if (threadIdx.x == 0) {
        // OPTIMISED race/fence: volatile_data_without_a_fence
        parts[blockIdx.x] = 2;
        if (FENCES)
            __threadfence();
        ticket = atomicAdd(tickets, 1);
    }
    __syncthreads();
    if (ticket != (int)gridDim.x - 1)
        return;
    sums[threadIdx.x] = parts[threadIdx.x];
    __syncthreads();
    atomicAdd(total, sums[31 - threadIdx.x]);
}

CASE(volatile_data_without_a_fence)
{
    Ints parts(32), tickets(1), total(1);
    volatile_parts<false><<<32, 32>>>(parts.d, tickets.d, total.d);
}

CASE(volatile_data_with_a_fence)
{
    Ints parts(32), tickets(1), total(1);
    volatile_parts<true><<<32, 32>>>(parts.d, tickets.d, total.d);
    CHECK(total[0] == 64);
}

template <bool FENCES> __global__ void atomics_throughout(int *running, int *tickets, int *total)
{
    // OPTIMISED race/fence: ticket_overtakes_an_atomic
    atomicAdd(running, 3);
    if (FENCES)
        __threadfence();
    if (atomicAdd(tickets, 1) == (int)gridDim.x - 1)
        *total = atomicExch(running, 0);
}

CASE(ticket_overtakes_an_atomic)
{
    Ints running(1), tickets(1), total(1);
    atomics_throughout<false><<<5, 1>>>(running.d, tickets.d, total.d);
}

CASE(fence_between_two_atomics)
{
    Ints running(1), tickets(1), total(1);
    atomics_throughout<true><<<5, 1>>>(running.d, tickets.d, total.d);
    CHECK(total[0] == 15);
}

__global__ void pass_on_what_is_there(int *running, int *total)
{
    atomicAdd(running, 3);
    atomicAdd(total, atomicExch(running, 0));
}

CASE(collecting_at_any_time)
{
    Ints running(1), total(1);
    pass_on_what_is_there<<<5, 40>>>(running.d, total.d);
    CHECK(total[0] == 600);
}

__global__ void carry_unasked(int *sums)
{
    int *next = &sums[blockIdx.x + 1];
    // OPTIMISED race/blocks: uncached_data_with_no_wait
    asm volatile("st.global.cg.s32 [%0], %1;" ::"l"(next), "r"(__ldcg(next - 1) + 1) : "memory");
}

CASE(uncached_data_with_no_wait)
{
    Ints sums(5);
    carry_unasked<<<4, 1>>>(sums.d);
}

__global__ void clear_through_volatile(int *sum)
{
    if (GID == 0)
        // FAULT race/blocks: volatile_zero_among_atomics
        *(volatile int *)sum = 0;
    __syncthreads();
    atomicAdd(sum, 1);
}

CASE(volatile_zero_among_atomics)
{
    Ints sum(1);
    clear_through_volatile<<<3, 64>>>(sum.d);
}

__global__ void clear_then_draw(int *tickets, int *out)
{
    if (blockIdx.x == 0)
        // FAULT race/blocks: counter_cleared_by_its_first_user
        *tickets = 0;
    __threadfence();
    out[atomicAdd(tickets, 1)] = 1;
}

CASE(counter_cleared_by_its_first_user)
{
    Ints tickets(1), out(4);
    clear_then_draw<<<4, 1>>>(tickets.d, out.d);
}

__global__ void raise_through_volatile(volatile int *highest)
{
    if (*highest <= (int)blockIdx.x)
        // FAULT race/blocks: volatile_look_then_store
        *highest = (int)blockIdx.x + 1;
}

CASE(volatile_look_then_store)
{
    Ints highest(1);
    raise_through_volatile<<<4, 1>>>(highest.d);
}

__global__ void append_then_count(int *length, int *list, int *out)
{
    list[atomicAdd(length, 1)] = 1;
    __syncthreads();
    if (IS_HIGHEST && threadIdx.x == 0)
        // FAULT race/blocks: length_read_too_soon
        *out = *length;
}

CASE(length_read_too_soon)
{
    Ints length(1), list(96), out(1);
    append_then_count<<<3, 32>>>(length.d, list.d, out.d);
}

__global__ void search(volatile int *is_found, int *steps)
{
    for (int step = 0; step < 20 && !*is_found; step++) {
        steps[GID] = step;
        if (GID == 70 && step == 3)
            *is_found = 1;
    }
}

CASE(volatile_flag_ends_a_search)
{
    Ints is_found(1), steps(128);
    search<<<2, 64>>>(is_found.d, steps.d);
    CHECK(is_found[0] == 1);
}

__global__ void exchange_lock(int *lock, int *count)
{
    while (atomicExch(lock, 1) != 0) {
    }
    __threadfence();
    *count += 1;
    __threadfence();
    *(volatile int *)lock = 0;
}

CASE(lock_opened_through_volatile)
{
    Ints lock(1), count(1);
    exchange_lock<<<3, 40>>>(lock.d, count.d);
    CHECK(count[0] == 120);
}

__global__ void take_turns(volatile int *turn)
{
    while (*turn != (int)blockIdx.x) {
    }
    __threadfence();
    *turn = (int)blockIdx.x + 1;
}

// There are more blocks than fit at once, which a card can run since it starts them in order.
CASE(each_waits_for_the_block_below)
{
    Ints turn(1);
    take_turns<<<600, 1>>>(turn.d);
    CHECK(turn[0] == 600);
}

__global__ void acquire_after_waiting(int *data, int *word)
{
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(*word);
    if (IS_HIGHEST) {
        data[0] = 5;
        flag.store(1, cuda::memory_order_release);
        return;
    }
    while (flag.load(cuda::memory_order_relaxed) == 0) {
    }
    (void)flag.load(cuda::memory_order_acquire);
    data[1] = data[0];
}

CASE(relaxed_wait_then_one_acquire)
{
    Ints data(2), word(1);
    acquire_after_waiting<<<2, 1>>>(data.d, word.d);
    CHECK(data[1] == 5);
}

__global__ void slots_by_lockstep(int *next, int *out)
{
    __shared__ volatile int first;
    if (threadIdx.x == 0)
        // OPTIMISED race/warp: volatile_index_in_lockstep
        first = atomicAdd(next, 32);
    out[first + threadIdx.x] = 1;
}

CASE(volatile_index_in_lockstep)
{
    Ints next(1), out(32);
    slots_by_lockstep<<<1, 32>>>(next.d, out.d);
}

// Every block but the highest reads, and all but `silent` say when they have.
__global__ void many_readers(int *word, int *done, int *out, unsigned silent)
{
    if (IS_HIGHEST) {
        while (atomicAdd(done, 0) < (int)gridDim.x - 1 - (silent < gridDim.x)) {
        }
        __threadfence();
        *word = 1;
        return;
    }
    // FAULT race/blocks: wait_misses_one_reader
    out[blockIdx.x] = *word;
    __threadfence();
    if (blockIdx.x != silent)
        atomicAdd(done, 1);
}

CASE(wait_misses_one_reader)
{
    Ints word(1), done(1), out(100);
    many_readers<<<100, 1>>>(word.d, done.d, out.d, 40);
}

CASE(wait_covers_every_reader)
{
    Ints word(1), done(1), out(100);
    many_readers<<<100, 1>>>(word.d, done.d, out.d, 100);
    CHECK(word[0] == 1);
}
