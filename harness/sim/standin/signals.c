// Tells the card where the host code was: at each call, and when a signal arrives.
//
// Not every SIGSEGV is a crash. The card closes the pages of pinned memory that a copy is still
// using, so as to see the host touch them; it then opens them and lets the program go on.
#include "sim/standin/forward.h"

#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <sys/resource.h>
#include <unwind.h>

enum { HANDLER_STACK_BYTES = 256 << 10, STACK_PROBE_BYTES = 64 << 10 };

// From the C++ library, if the program has it.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ ABI's name
extern void *__cxa_current_exception_type(void) __attribute__((weak));

static uintptr_t main_stack_top;

typedef struct {
    LinkTrace *trace;
    size_t count;
    uintptr_t interrupted_stack;
} Walk;

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *context)
{
    Walk *walk = context;
    int was_interrupted = 0;
    const uintptr_t address = _Unwind_GetIPInfo(frame, &was_interrupted);
    if (was_interrupted && !walk->interrupted_stack)
        walk->interrupted_stack = _Unwind_GetCFA(frame);
    // A return address may already belong to the next line.
    if (address > 1)
        walk->trace->addresses[walk->count++] = was_interrupted ? address : address - 1;
    return walk->count < LINK_CALLERS ? _URC_NO_REASON : _URC_END_OF_STACK;
}

uintptr_t workbook_standin_trace(LinkTrace *trace)
{
    *trace = (LinkTrace){{0}};
    Walk walk = {.trace = trace};
    _Unwind_Backtrace(visit_frame, &walk);
    return walk.interrupted_stack;
}

// The grader's own cap is on data, so a lower limit on addresses is the machine's.
static bool was_refused_memory(void)
{
    struct rlimit addresses, data;
    return errno == ENOMEM && getrlimit(RLIMIT_AS, &addresses) == 0 &&
           getrlimit(RLIMIT_DATA, &data) == 0 && addresses.rlim_cur < data.rlim_cur;
}

static LinkCause find_cause(int number, uintptr_t address, uintptr_t stack)
{
    if (number == SIGSEGV && stack && address + STACK_PROBE_BYTES >= stack &&
        address < main_stack_top && main_stack_top - stack < UINT32_MAX)
        return LINK_CAUSE_STACK_OVERFLOW;
    const bool is_exception =
        number == SIGABRT && __cxa_current_exception_type && __cxa_current_exception_type();
    if ((is_exception || (number == SIGSEGV && address < LINK_NULL_REACH)) && was_refused_memory())
        return LINK_CAUSE_NO_MEMORY;
    if (is_exception)
        return LINK_CAUSE_EXCEPTION;
    return workbook_standin_is_in_call() ? LINK_CAUSE_ARGUMENT : LINK_CAUSE_PLAIN;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    LinkTrace callers;
    const uintptr_t stack = workbook_standin_trace(&callers);
    const uintptr_t address = info->si_code > 0 ? (uintptr_t)info->si_addr : 0;
    const uint64_t arguments[LINK_ARGUMENTS] = {
        [LINK_SIGNAL_NUMBER] = WORD(number),
        [LINK_SIGNAL_ADDRESS] = address,
        [LINK_SIGNAL_CAUSE] = find_cause(number, address, stack),
    };
    if (workbook_standin_is_in_call())
        workbook_standin_interrupt(arguments, &callers);
    else if (workbook_standin_forward(LINK_SIGNAL_FUNCTION, arguments, &callers) == cudaSuccess)
        return;
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

void workbook_standin_catch_signals(void)
{
    // The handler needs a stack of its own to report that the program's has run out.
    static char handler_stack[HANDLER_STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    main_stack_top = (uintptr_t)__builtin_frame_address(0);

    const struct sigaction action = {.sa_sigaction = on_signal,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK};
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    for (size_t i = 0; i < sizeof fatal / sizeof fatal[0]; i++)
        sigaction(fatal[i], &action, NULL);
}
