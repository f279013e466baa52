// The interpreter on hand-written PTX: shapes of control flow, undefined values, limits and
// linking.
#include "ptx/machine.h"
#include "sim/ptx/names.h"

// In a kernel's body, `t` is the thread's index and `own` the address of its word.
#define KERNEL(body)                                                                               \
    ".file 1 \"/user/a.cu\" .file 2 \"/library/b.h\""                                              \
    ".visible .entry k(.param .u64 words) { .reg .b32 t, a, b; .reg .b64 own, wide;"               \
    ".reg .pred p; .shared .align 8 .b8 s[256]; ld.param.u64 own, [words]; mov.u32 t, %tid.x;"     \
    "mad.wide.u32 own, t, 4, own; " body " }"
#define LINE(number) " .loc 1 " #number " 1 "
#define READ_UNSET LINE(7) "ld.shared.u32 a, [s];" LINE(8)

typedef struct {
    const char *name;
    const char *text;
    const char *events;
    uint32_t global_stores;
    uint32_t last_word; // of thread 31
    ExecStatus status;
    bool is_endless;
    uint32_t stop_line;
    const char *message;
} Case;

// clang-format off
static const Case cases[] = {
    {"an arm laid out after ret still joins",
     KERNEL("setp.eq.u32 p, t, 31; @p bra cold; join: st.global.u32 [own], t; ret;"
            "cold: add.u32 t, t, 9; bra join;"),
     .events = "", .global_stores = 1, .last_word = 40},
    {"lanes that continue wait for the turn to end",
     KERNEL("mov.u32 a, 0; top: st.global.u32 [own], a; add.u32 a, a, 1; setp.eq.u32 p, a, 3;"
            "@p ret; setp.lt.u32 p, t, 9; @p bra top; add.u32 b, a, 1; bra top;"),
     .events = "", .global_stores = 3, .last_word = 2},
    {"an indexed branch",
     KERNEL("and.b32 a, t, 1; list: .branchtargets even, odd; brx.idx a, list;"
            "odd: add.u32 t, t, 100; even: st.global.u32 [own], t;"),
     .events = "", .global_stores = 1, .last_word = 131},
    {"two arms shuffle with each other",
     KERNEL("setp.lt.u32 p, t, 16; @p bra low; shfl.sync.bfly.b32 a, t, 16, 31, -1; bra out;"
            "low: add.u32 b, t, 50; shfl.sync.bfly.b32 a, b, 16, 31, -1; out: st.global.u32 [own], a;"),
     .events = "", .global_stores = 1, .last_word = 65},
    {"a mask that names lanes at a barrier",
     KERNEL("setp.lt.u32 p, t, 16;" LINE(3) "@p bar.warp.sync -1; bar.sync 0;"),
     .events = "divergence:3 "},
    {"a mask without its caller", KERNEL(LINE(3) "vote.sync.any.pred p, 1, 0xffff;"),
     .events = "divergence:3 "},
    {"barriers that wait for each other",
     KERNEL("setp.lt.u32 p, t, 16;" LINE(3) "@p bar.sync 1; @!p bar.sync 2;"),
     .events = "divergence:3 ", .status = EXEC_DEADLOCKED, .stop_line = 3},

    {"copying an unset value", KERNEL(READ_UNSET "st.global.u32 [own], a;"),
     .events = "", .global_stores = 1},
    {"a result from an unset value", KERNEL(READ_UNSET "shl.b32 a, a, 1; st.global.u32 [own], a;"),
     .events = "undefined:7 ", .global_stores = 1},
    {"the blame goes through memory",
     KERNEL(READ_UNSET "st.shared.u32 [s+8], a; ld.shared.u32 b, [s+8]; setp.eq.u32 p, b, 1; @p ret;"),
     .events = "undefined:7 "},
    {"the set byte of a word",
     KERNEL("st.shared.u8 [s+1], 5;" READ_UNSET "shr.u32 a, a, 8; and.b32 a, a, 255;"
            "mul.lo.u32 a, a, 3; st.global.u32 [own], a;"),
     .events = "", .global_stores = 1, .last_word = 15},
    {"the value that a select drops",
     KERNEL(READ_UNSET "setp.lt.u32 p, t, 32; selp.b32 a, t, a, p; add.u32 a, a, 1; st.global.u32 [own], a;"),
     .events = "", .global_stores = 1, .last_word = 32},
    {"a register that was never written", KERNEL(LINE(4) "add.u32 a, a, 0; st.global.u32 [own], a;"),
     .events = "undefined:4 ", .global_stores = 1},
    {"a value from a lane that has exited",
     KERNEL("setp.ge.u32 p, t, 16; @p ret;" LINE(5) "shfl.sync.down.b32 a, t, 16, 31, -1;" LINE(6)
            "red.global.add.u32 [own], a;"),
     .events = "undefined:5 "},

    {"a line through two levels of inlining",
     KERNEL(LINE(9) ".loc 2 50 2, function_name f, inlined_at 1 9 1 "
            ".loc 2 70 3, function_name g, inlined_at 2 50 2 ld.shared.u32 a, [s+256];"),
     .events = "fault:9 "},
    {"a line through a call",
     ".func f() { .loc 2 50 1 .reg .b32 a; .local .align 4 .b8 l[8]; ld.local.u32 a, [l+2]; }"
     KERNEL(LINE(9) "call f;"),
     .events = "misaligned:9 "},
    {"an unknown instruction that does not run", KERNEL("setp.gt.u32 p, t, 31; @p wmma.load {a}, [b];"),
     .events = ""},
    {"an unknown instruction that runs", KERNEL(LINE(2) "tex.2d.v4.f32.f32 {a, a, a, a}, [own, {a, b}];"),
     .events = "", .status = EXEC_UNSUPPORTED, .stop_line = 2,
     .message = "the instruction `tex.2d.v4.f32.f32`"},
    {"an unknown modifier", KERNEL(LINE(2) "max.xorsign.abs.f32 a, t, t;"),
     .events = "", .status = EXEC_UNSUPPORTED, .stop_line = 2,
     .message = "the instruction `max.xorsign.abs.f32`"},
    {"a function that nobody defines", ".extern .func _Z4lostv();" KERNEL(LINE(2) "call _Z4lostv;"),
     .events = "", .status = EXEC_UNSUPPORTED, .stop_line = 2, .message = "the device function `lost`"},
    {"the endless loop, not the one inside it",
     KERNEL("outer: mov.u32 a, 0; inner: add.u32 a, a, 1; setp.lt.u32 p, a, 900;" LINE(4)
            "@p bra inner;" LINE(3) "bra outer;"),
     .events = "", .status = EXEC_OUT_OF_BUDGET, .is_endless = true, .stop_line = 3},
    {"a loop that goes through a cycle of values",
     KERNEL("mov.u32 a, 0; top: add.u32 a, a, 1; rem.u32 a, a, 7; st.shared.u32 [s], 1;" LINE(3)
            "bra top;"),
     .events = "", .status = EXEC_OUT_OF_BUDGET, .is_endless = true, .stop_line = 3},
    {"a loop that counts may only be long",
     KERNEL("mov.u32 a, 0; top: add.u32 a, a, 1; setp.ne.u32 p, a, 0;" LINE(3) "@p bra top;"),
     .events = "", .status = EXEC_OUT_OF_BUDGET, .stop_line = 3},
    {"so may one that counts in shared memory",
     KERNEL("st.shared.u32 [s], 0; top: ld.shared.u32 a, [s]; add.u32 a, a, 1; st.shared.u32 [s], a;"
            "setp.ne.u32 p, a, 0; mov.u32 a, 0;" LINE(3) "@p bra top;"),
     .events = "", .status = EXEC_OUT_OF_BUDGET, .stop_line = 3},
    {"or in local memory",
     KERNEL(".local .u32 n; st.local.u32 [n], 0; top: ld.local.u32 a, [n]; add.u32 a, a, 1;"
            "st.local.u32 [n], a; setp.ne.u32 p, a, 0; mov.u32 a, 0;" LINE(3) "@p bra top;"),
     .events = "", .status = EXEC_OUT_OF_BUDGET, .stop_line = 3},
    {"endless recursion", ".func f() {" LINE(6) "call f; }" KERNEL("call f;"),
     .events = "", .status = EXEC_STACK_OVERFLOW, .stop_line = 6},
    {"a call through a stray pointer", KERNEL(LINE(6) "call own, (), prototype;"),
     .events = "", .status = EXEC_BAD_CALL, .stop_line = 6},
};
// clang-format on

static void test_case(void **state)
{
    const Case *const wanted = *state;
    g_auto(Machine) machine = machine_create((const char *const[]){wanted->text, NULL});
    assert_true(machine_launch(&machine, 1, 32));
    if (wanted->message)
        assert_string_equal(machine.outcome.message, wanted->message);
    assert_int_equal(machine.outcome.status, wanted->status);
    assert_int_equal(machine.outcome.is_endless, wanted->is_endless);
    assert_int_equal(exec_site_location(machine.device, machine.outcome.site).line,
                     wanted->stop_line);
    assert_string_equal(machine.events->str, wanted->events);
    assert_int_equal(machine.global_stores, wanted->global_stores);
    assert_int_equal(machine.words[31], wanted->last_word);
}

static void test_modules_link_by_name(void **state)
{
    (void)state;
    static const char *const modules[] = {
        ".extern .global .u64 pointer; .weak .global .u32 rival = 1; .global .u32 mine = "
        "20;" KERNEL(
            "ld.global.u64 wide, [pointer]; ld.u32 a, [wide]; ld.global.u32 b, [rival];"
            "add.u32 a, a, b; ld.global.u32 b, [mine]; add.u32 a, a, b; st.global.u32 [own], a;"),
        ".global .u32 mine[3] = {0, 300}; .visible .global .u64 pointer = generic(mine)+4;"
        ".visible .global .u32 rival = 4;",
        NULL};
    g_auto(Machine) machine = machine_create(modules);
    assert_true(machine_launch(&machine, 1, 1));
    assert_int_equal(machine.words[0], 324);
}

// If it were a plain load, the first block would never give way to the second.
static void test_an_uncached_load_can_wait_for_another_block(void **state)
{
    (void)state;
    static const char *const modules[] = {
        KERNEL("mov.u32 a, %ctaid.x; setp.eq.u32 p, a, 1; @p st.cg.u32 [own], 5;"
               "wait: ld.cg.u32 a, [own]; setp.eq.u32 p, a, 0; @p bra wait;"),
        NULL};
    g_auto(Machine) machine = machine_create(modules);
    assert_true(machine_launch(&machine, 2, 1));
    assert_int_equal(machine.outcome.status, EXEC_FINISHED);
}

// The first warp repeats itself exactly, but the second is counting towards its release.
static void test_waiting_for_a_slow_warp_is_not_endless(void **state)
{
    (void)state;
    static const char *const modules[] = {
        KERNEL("mov.u32 b, 0; shr.u32 t, t, 5; wait: ld.volatile.global.u32 a, [own];"
               "add.u32 b, b, t; setp.ne.u32 p, b, 0x7fffffff; @p bra wait;"),
        NULL};
    for (uint32_t warps = 1; warps <= 2; warps++) {
        g_auto(Machine) machine = machine_create(modules);
        assert_true(machine_launch(&machine, 1, 32 * warps));
        assert_int_equal(machine.outcome.status, EXEC_OUT_OF_BUDGET);
        assert_int_equal(machine.outcome.is_endless, warps == 1);
    }
}

static void test_source_names(void **state)
{
    (void)state;
    assert_string_equal(ptx_function_source_name("_Z4scanIfLi8EEvPT_"), "scan<float, 8>");
    assert_string_equal(ptx_function_source_name("_ZN12_GLOBAL__N_14fillEPi"), "fill");
    assert_string_equal(ptx_function_source_name("__nv_static_4__a_b__Z4fillPi"), "fill");
    assert_string_equal(ptx_function_source_name("plain"), "plain");
    assert_string_equal(ptx_variable_source_name("_ZZ4fillPiE4tile"), "tile");

    // Each parameter is a pair of the one before, so in full this would take gigabytes.
    g_autoptr(GString) doubling = g_string_new("_Z4huge1PIiiE");
    for (const char *last = "0123456789ABCDEFGHIJKLMNOPQRSTUV"; *last; last++)
        g_string_append_printf(doubling, "S_IS%c_S%c_E", *last, *last);
    assert_string_equal(ptx_function_source_name(doubling->str), "huge");
}

int main(void)
{
    struct CMUnitTest tests[G_N_ELEMENTS(cases) + 4] = {
        cmocka_unit_test(test_modules_link_by_name),
        cmocka_unit_test(test_an_uncached_load_can_wait_for_another_block),
        cmocka_unit_test(test_waiting_for_a_slow_warp_is_not_endless),
        cmocka_unit_test(test_source_names),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        tests[i + 4] = (struct CMUnitTest){
            .name = cases[i].name, .test_func = test_case, .initial_state = (void *)&cases[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
