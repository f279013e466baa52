// Tests the card as the grader uses it: its buffers, its counts of copies, and a child that
// misbehaves. programs/graded.cu plays the student's function.
#include "simulation.h"

#include "sim/standin/protocol.h"

#include <sys/socket.h>
#include <unistd.h>

enum { COUNT = 4096, BYTES = COUNT * sizeof(int32_t), HUGE_BYTES = 64 << 20 };

typedef struct {
    Simulation simulation;
    uint64_t in;
    uint64_t out;
} Graded;

static int build_program(void **state)
{
    *state = simulation_build("programs/graded.cu", false);
    return 0;
}

static int destroy_program(void **state)
{
    build_destroy(*state);
    return 0;
}

// The child prints when its function has returned, and then stays, as the grader's does.
static Graded call(const Build *build, const char *name, SimBufferPlace place, uint64_t bytes)
{
    Graded graded = {.simulation = simulation_create(build, false, bytes == HUGE_BYTES)};
    SimCard *card = graded.simulation.card;
    graded.in = sim_card_allocate(card, "in", bytes, place, true);
    graded.out = sim_card_allocate(card, "out", bytes, place, false);
    int32_t values[COUNT];
    for (int32_t i = 0; i < COUNT; i++)
        values[i] = i;
    sim_card_write(card, graded.in, values);
    sim_card_poison(card, graded.out, 0);

    g_autofree char *arguments =
        g_strdup_printf("%s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, name,
                        graded.in, graded.out, bytes / sizeof values[0]);
    simulation_start(&graded.simulation, build, arguments);
    simulation_serve(&graded.simulation, true);
    assert_int_equal(graded.simulation.status, SIM_SERVE_WOKEN);
    sim_card_end_call(card, true);
    sim_card_check_output(card, graded.out);
    return graded;
}

// With NULL, that there is none.
static void assert_only_finding(const SimCard *card, const char *expected)
{
    size_t count;
    const SimFinding *findings = sim_card_findings(card, &count);
    g_autofree char *label = count ? finding_label(&findings[0]) : NULL;
    if (count > 1 || g_strcmp0(label, expected) != 0) {
        print_findings(card);
        fail_msg("expected %s", expected ? expected : "no finding");
    }
}

static uint64_t total(const SimCard *card, SimCountKind kind)
{
    size_t count;
    const SimLine *lines = sim_card_lines(card, &count);
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += lines[i].counts.of[kind];
    return sum;
}

static void assert_doubled(const Graded *graded)
{
    const SimCard *card = graded->simulation.card;
    const int32_t *values = sim_card_bytes(card, graded->out);
    for (int32_t i = 0; i < COUNT; i++)
        assert_int_equal(values[i], 2 * i);
    assert_only_finding(card, NULL);
}

static void test_bytes_that_cross(void **state)
{
    static const struct {
        const char *name;
        SimBufferPlace place;
        uint64_t each_way;
    } calls[] = {{"by_kernel", SIM_BUFFER_DEVICE, 0},
                 {"by_copy_then_kernel", SIM_BUFFER_DEVICE, 0},
                 {"by_host", SIM_BUFFER_DEVICE, BYTES},
                 {"overlapped", SIM_BUFFER_PINNED, BYTES}};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        Graded graded = call(*state, calls[i].name, calls[i].place, BYTES);
        const SimCard *card = graded.simulation.card;
        assert_doubled(&graded);
        assert_int_equal(total(card, SIM_COUNT_BYTES_TO_HOST), calls[i].each_way);
        assert_int_equal(total(card, SIM_COUNT_BYTES_FROM_HOST), calls[i].each_way);
        simulation_clear(&graded.simulation);
    }
}

static void test_faults_with_the_graders_buffers(void **state)
{
    static const struct {
        const char *name;
        SimBufferPlace place;
        const char *finding;
    } calls[] = {{"kernel_writes_input", SIM_BUFFER_DEVICE, "input-modified"},
                 {"memset_on_input", SIM_BUFFER_DEVICE, "input-modified"},
                 {"host_writes_input", SIM_BUFFER_PINNED, "input-modified"},
                 {"frees_output", SIM_BUFFER_DEVICE, "api-error/free"},
                 {"resets_device", SIM_BUFFER_DEVICE, "api-error"},
                 {"adds_to_poison", SIM_BUFFER_DEVICE, "uninitialized/global"},
                 {"copies_unset_shared", SIM_BUFFER_DEVICE, "uninitialized/shared"},
                 {"by_kernel", SIM_BUFFER_PINNED, "race/stream"}};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        Graded graded = call(*state, calls[i].name, calls[i].place, BYTES);
        assert_only_finding(graded.simulation.card, calls[i].finding);
        simulation_clear(&graded.simulation);
    }
}

static void test_copy_counts_with_and_without_data(void **state)
{
    static const uint64_t sizes[] = {BYTES, HUGE_BYTES};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(sizes); i++) {
        const uint64_t bytes = sizes[i / 2];
        Graded graded = call(*state, i % 2 ? "overlapped" : "serial", SIM_BUFFER_PINNED, bytes);
        const SimCard *card = graded.simulation.card;
        assert_only_finding(card, NULL);
        assert_int_equal(total(card, SIM_COUNT_LAUNCHES), 4);
        assert_int_equal(total(card, SIM_COUNT_COPY_BYTES), 2 * bytes);
        assert_int_equal(total(card, SIM_COUNT_PAGEABLE_COPY_BYTES), 0);
        assert_int_equal(total(card, SIM_COUNT_SERIAL_COPY_BYTES), i % 2 ? 0 : 2 * bytes);
        assert_int_equal(total(card, SIM_COUNT_GLOBAL_STORE_BYTES), bytes == BYTES ? BYTES : 0);
        simulation_clear(&graded.simulation);
    }
    Graded graded = call(*state, "by_host", SIM_BUFFER_DEVICE, BYTES);
    assert_int_equal(total(graded.simulation.card, SIM_COUNT_PAGEABLE_COPY_BYTES), 2 * BYTES);
    simulation_clear(&graded.simulation);
}

static void test_counts_of_atomics_and_lone_threads(void **state)
{
    Graded graded = call(*state, "atomics_and_a_lone_thread", SIM_BUFFER_DEVICE, BYTES);
    const SimCard *card = graded.simulation.card;
    assert_int_equal(total(card, SIM_COUNT_GLOBAL_ATOMICS), 64);
    assert_int_equal(total(card, SIM_COUNT_GLOBAL_ATOMIC_COLLISIONS), 2 * (32 - 4));
    assert_int_equal(total(card, SIM_COUNT_SINGLE_THREAD_STORES), 1);
    simulation_clear(&graded.simulation);
}

// Plays a child that sends these bytes and, if asked to, goes.
static SimServeStatus feed(SimCard *card, const void *bytes, size_t size, bool hangs_up)
{
    const int fd = sim_card_open_link(card);
    assert_int_equal(send(fd, bytes, size, MSG_DONTWAIT), size);
    if (hangs_up)
        shutdown(fd, SHUT_RDWR);
    static Patience patience; // the card keeps it
    patience = (Patience){0};
    patience_renew(&patience, hangs_up ? TEST_PATIENCE_MS : 20);
    const SimServeStatus status = sim_card_serve(card, NULL, 0, &patience);
    close(fd);
    return status;
}

static void append_request(GByteArray *bytes, const LinkRequest *request)
{
    const uint32_t tag = LINK_TAG_REQUEST;
    g_byte_array_append(bytes, (const guint8 *)&tag, sizeof tag);
    g_byte_array_append(bytes, (const guint8 *)request, sizeof *request);
}

static void test_garbage_ends_the_run(void **state)
{
    const LinkRequest requests[] = {{.function = "cudaNoSuchThing"},
                                    {.function = "__cudaRegisterVar", .text_bytes = UINT32_MAX}};
    for (size_t i = 0; i <= G_N_ELEMENTS(requests); i++) {
        g_auto(Simulation) run = simulation_create(*state, false, false);
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        if (i < G_N_ELEMENTS(requests))
            append_request(bytes, &requests[i]);
        g_byte_array_append(bytes, (const guint8 *)"passed\n", 7);
        assert_int_equal(feed(run.card, bytes->data, bytes->len, true), SIM_SERVE_STOPPED);
        assert_only_finding(run.card, "crash/protocol");
    }
}

static void test_half_a_request_uses_up_patience(void **state)
{
    g_auto(Simulation) run = simulation_create(*state, false, false);
    const uint32_t tag = LINK_TAG_REQUEST;
    assert_int_equal(feed(run.card, &tag, sizeof tag, false), SIM_SERVE_SILENT);
}

static uint64_t wild_argument(GRand *random, const uint64_t *buffers)
{
    static const uint64_t edges[] = {0,     1,         2,          3,         4,
                                     BYTES, BYTES + 1, UINT32_MAX, INT64_MAX, UINT64_MAX};
    const int choice = g_rand_int_range(random, 0, 4);
    if (choice == 0)
        return buffers[g_rand_int_range(random, 0, 2)] + (uint64_t)g_rand_int_range(random, -1, 3);
    return edges[g_rand_int_range(random, 0, choice == 1 ? G_N_ELEMENTS(edges) : 5)];
}

// Well-formed requests with wild arguments. The sanitizers are the sharpest judge of this one.
static void test_wild_arguments_spare_the_graders_buffers(void **state)
{
    g_auto(GStrv) functions = g_strsplit(
        "cudaMalloc cudaMallocPitch cudaMalloc3D cudaMallocAsync cudaFree cudaFreeHost "
        "cudaFreeAsync cudaHostRegister cudaHostUnregister cudaMemcpy cudaMemcpy2DAsync "
        "cudaMemcpy3D cudaMemset cudaMemset2D cudaMemset3D cudaMemcpyToSymbol cudaLaunchKernel "
        "cudaStreamCreate cudaStreamDestroy cudaEventCreate cudaEventElapsedTime cudaDeviceReset "
        "cudaDeviceGetAttribute cudaDeviceSetLimit cudaGetDeviceProperties cudaMemAdvise",
        " ", -1);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        g_auto(Simulation) run = simulation_create(*state, false, false);
        const uint64_t buffers[] = {
            sim_card_allocate(run.card, "a", BYTES, SIM_BUFFER_DEVICE, false),
            sim_card_allocate(run.card, "b", BYTES, SIM_BUFFER_PINNED, true)};
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        for (int i = 0; i < 40; i++) {
            LinkRequest request = {.callers = {{g_rand_int(random) % (8 << 20)}}};
            const int function = g_rand_int_range(random, 0, (int)g_strv_length(functions));
            g_strlcpy(request.function, functions[function], sizeof request.function);
            for (int argument = 0; argument < LINK_ARGUMENTS; argument++)
                request.arguments[argument] = wild_argument(random, buffers);
            append_request(bytes, &request);
        }
        assert_int_not_equal(feed(run.card, bytes->data, bytes->len, true), SIM_SERVE_SILENT);
        sim_card_end_call(run.card, true);
        sim_card_release(run.card, buffers[0]);
        sim_card_release(run.card, buffers[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_bytes_that_cross),
        cmocka_unit_test(test_faults_with_the_graders_buffers),
        cmocka_unit_test(test_copy_counts_with_and_without_data),
        cmocka_unit_test(test_counts_of_atomics_and_lone_threads),
        cmocka_unit_test(test_garbage_ends_the_run),
        cmocka_unit_test(test_half_a_request_uses_up_patience),
        cmocka_unit_test(test_wild_arguments_spare_the_graders_buffers),
    };
    return cmocka_run_group_tests(tests, build_program, destroy_program);
}
