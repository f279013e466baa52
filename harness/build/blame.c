// The sources are blamed only when a tool names a mistake, and nothing points to the machine.
#include "build/blame.h"

#include "base/machine.h"

// Tools indent the lines of source that they quote, and those may say anything.
#define OWN_LINE "^(?! )(?!.*(?:#error|static assert|: warning))"

static const char machine_trouble[] = OWN_LINE
    "(?:nvcc (?:fatal|error)|bwrap: |(?:/bin/)?sh: |.*(?:"
    "No space left on device|Disk quota exceeded|File size limit exceeded|File too large|"
    "Too many open files|Bad file descriptor|Input/output error|Read-only file system|"
    "Cannot allocate memory|[Oo]ut of memory|memory exhausted|Memory allocation failure|"
    "Resource temporarily unavailable|Killed$|signal terminated|terminated with signal|"
    "cannot exec|internal compiler error|error while loading shared|unsupported GNU version))";

static const char mistake[] = "^(?! |collect2: ).*(?:\\b[Ee]rror\\b.*: |\\bfatal *: |"
                              "undefined reference|multiple definition|relocation |TLS )";

static bool says(const ProcessEnd *end, const char *pattern)
{
    return g_regex_match_simple(pattern, end->output, G_REGEX_MULTILINE, 0);
}

CompileStatus blame_compiler(const ProcessEnd *end, const char *folder)
{
    enum { EXIT_CANNOT_RUN = 126, EXIT_PTXAS_REFUSED = 255 };
    if (end->excess == EXCESS_TIME || end->excess == EXCESS_STARVED)
        return COMPILE_OUT_OF_TIME;
    if (end->excess != EXCESS_NONE)
        return COMPILE_PAST_CAP;
    // On a full disk a tool may cut its output short, and report success.
    if (machine_disk_is_full(folder))
        return COMPILE_BROKEN;
    if (end->exit_code == 0)
        return COMPILE_DONE;
    const bool ended_itself = end->exit_code > 0 && (end->exit_code < EXIT_CANNOT_RUN ||
                                                     end->exit_code == EXIT_PTXAS_REFUSED);
    return ended_itself && says(end, mistake) && !says(end, machine_trouble) ? COMPILE_REFUSED
                                                                             : COMPILE_BROKEN;
}
