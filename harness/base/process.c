// Runs other programs, within limits.
#include "base/process.h"

#include "base/family.h"
#include "base/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_INHERITED_FDS = 4, EXIT_CANNOT_START = 127 };
// ptxas says a few hundred bytes of each kernel, and a library can bring thousands of them.
enum { PROGRAM_OUTPUT_BYTES = 32 << 10, COMPILER_OUTPUT_BYTES = 8 << 20 };

struct Process {
    GPid id;
    bool leads_group;
    int output_fd;
    GString *output;
    size_t most_output;
    uint64_t bytes_dropped;
    char *folder;
    Patience patience;
};

// The patience sees totals, a few times a second. These stop one process at once.
static void impose_caps(const ProcessSpec *spec)
{
    // CUDA maps far more than it uses.
    if (spec->task == TASK_RUN_SIMULATED && spec->caps.memory_megabytes != 0)
        limit_set(RLIMIT_DATA, (uint64_t)spec->caps.memory_megabytes << 20);
    if (spec->task == TASK_RUN_SIMULATED && spec->caps.disk_megabytes != 0)
        limit_set(RLIMIT_FSIZE, (uint64_t)spec->caps.disk_megabytes << 20);
    if (spec->task != TASK_COMPILE && !spec->shares_terminal)
        limit_set(RLIMIT_STACK, HOST_STACK_BYTES);
}

static void before_exec(void *context)
{
    const ProcessSpec *spec = context;
    if (!spec->shares_terminal)
        setpgid(0, 0); // so that whatever it starts can be ended with it
    limit_set(RLIMIT_CORE, 0);
    impose_caps(spec);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    if (spec->sandbox != NULL && spec->sandbox->before_exec != NULL)
        spec->sandbox->before_exec(spec->task, spec->sandbox->context);
    // Last, because a change of user clears it: an endless loop must not outlive the grader.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static char **environment_for(const ProcessSpec *spec)
{
    char **environment = g_get_environ();
    if (spec->task != TASK_COMPILE)
        return environment;
    // The report reads the compiler's messages, so they must be the untranslated ones.
    environment = g_environ_setenv(environment, "LC_ALL", "C", TRUE);
    // The recorded toolchain alone decides a verdict; these would add flags to it.
    environment = g_environ_unsetenv(environment, "NVCC_PREPEND_FLAGS");
    environment = g_environ_unsetenv(environment, "NVCC_APPEND_FLAGS");
    // A compiler that is stopped leaves its temporary files where they will be removed.
    if (spec->folder != NULL)
        environment = g_environ_setenv(environment, "TMPDIR", ".", TRUE);
    return environment;
}

Process *process_start(const ProcessSpec *spec, GError **error)
{
    g_assert(spec->fd_count <= MAX_INHERITED_FDS);
    int sources[MAX_INHERITED_FDS], targets[MAX_INHERITED_FDS];
    size_t fd_count = 0;
    for (size_t i = 0; i < spec->fd_count; i++) {
        if (spec->fds[i] >= 0) {
            sources[fd_count] = spec->fds[i];
            targets[fd_count++] = STDERR_FILENO + 1 + (int)i;
        }
    }
    int output[2] = {-1, -1};
    if (!spec->shares_terminal && pipe2(output, O_CLOEXEC) != 0) {
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "no pipe: %s", g_strerror(errno));
        return NULL;
    }
    g_auto(GStrv) argv =
        spec->sandbox != NULL
            ? spec->sandbox->wrap(spec->argv, spec->folder, spec->task, spec->sandbox->context)
            : g_strdupv((char **)spec->argv);
    g_auto(GStrv) environment = environment_for(spec);
    const GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH |
                              (spec->shares_terminal ? G_SPAWN_CHILD_INHERITS_STDIN : 0);
    GPid id = 0;
    const bool started = g_spawn_async_with_pipes_and_fds(
        spec->folder, (const char *const *)argv, (const char *const *)environment, flags,
        before_exec, (void *)spec, -1, output[1], output[1], sources, targets, fd_count, &id, NULL,
        NULL, NULL, error);
    if (!spec->shares_terminal) {
        close(output[1]);
        if (started)
            fcntl(output[0], F_SETFL, O_NONBLOCK);
        else
            close(output[0]);
    }
    if (!started)
        return NULL;
    Process *process = g_new(Process, 1);
    *process = (Process){.id = id,
                         .leads_group = !spec->shares_terminal,
                         .output_fd = output[0],
                         .output = g_string_new(NULL),
                         .most_output = spec->task == TASK_COMPILE ? COMPILER_OUTPUT_BYTES
                                                                   : PROGRAM_OUTPUT_BYTES,
                         .folder = g_strdup(spec->folder)};
    process->patience = (Patience){.process = id, .caps = spec->caps, .folder = process->folder};
    return process;
}

Patience *process_patience(Process *process)
{
    return &process->patience;
}

int process_output_fd(const Process *process)
{
    return process->output_fd;
}

void process_collect_output(Process *process)
{
    if (process->output_fd < 0)
        return;
    char bytes[64 * 1024]; // all that a pipe holds
    const ssize_t length = read(process->output_fd, bytes, sizeof bytes);
    if (length > 0) {
        const size_t kept = MIN((size_t)length, process->most_output - process->output->len);
        g_string_append_len(process->output, bytes, (gssize)kept);
        process->bytes_dropped += (size_t)length - kept;
    } else if (length == 0 || (errno != EAGAIN && errno != EINTR)) {
        close(process->output_fd);
        process->output_fd = -1;
    }
}

// Leaves the process unreaped, so that its id still names its group and no stranger's.
static bool has_exited(const Process *process, int options)
{
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)process->id, &info, WEXITED | WNOWAIT | options) != 0)
        return errno != EINTR;
    return info.si_pid != 0;
}

static Excess wait_for_exit(Process *process, int64_t timeout_ms)
{
    // The pipe closes as the process exits, which ends the nap early.
    enum { LONG_NAP_MS = 100, SHORT_NAP_MS = 1 };
    Patience *patience = &process->patience;
    if (patience->excess != EXCESS_NONE)
        return patience->excess;
    patience_renew(patience, timeout_ms);
    while (!has_exited(process, timeout_ms < 0 && process->output_fd < 0 ? 0 : WNOHANG)) {
        struct pollfd output = {.fd = process->output_fd, .events = POLLIN};
        if (patience_poll(patience, &output, 1, output.fd >= 0 ? LONG_NAP_MS : SHORT_NAP_MS) < 0)
            return patience->excess;
        process_collect_output(process);
    }
    return EXCESS_NONE;
}

ProcessEnd process_finish(Process *process, int64_t timeout_ms)
{
    ProcessEnd end = {.excess = wait_for_exit(process, timeout_ms), .exit_code = -1};
    if (end.excess != EXCESS_NONE)
        end.allocated_bytes = family_usage(process->id).allocated_bytes;
    kill(process->leads_group ? -process->id : process->id, SIGKILL);
    int status = 0;
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFEXITED(status))
        end.exit_code = WEXITSTATUS(status);
    else
        end.signal = WTERMSIG(status);

    process_collect_output(process);
    if (process->output_fd >= 0)
        close(process->output_fd);
    if (process->bytes_dropped > 0)
        g_string_append_printf(process->output, "\n[cut short: %" G_GUINT64_FORMAT " more bytes]\n",
                               process->bytes_dropped);
    end.output = g_utf8_make_valid(process->output->str, (gssize)process->output->len);
    g_string_free(process->output, TRUE);
    g_free(process->folder);
    g_free(process);
    return end;
}

ProcessEnd process_run(const ProcessSpec *spec, int64_t timeout_ms)
{
    g_autoptr(GError) error = NULL;
    Process *process = process_start(spec, &error);
    if (process == NULL)
        return (ProcessEnd){.exit_code = EXIT_CANNOT_START, .output = g_strdup(error->message)};
    return process_finish(process, timeout_ms);
}
