// The rule that one count stays within a limit: so many times the textbook's, and so much an
// element.
#include "grade/run/sim_card.h"
#include "grade/technique/rule.h"
#include "report/wording.h"

static SimCountKind count_named(Rule *rule)
{
    for (SimCountKind kind = 0; kind < SIM_COUNT_KINDS; kind++)
        if (rule_says(rule, "count", sim_count_name(kind)))
            return kind;
    const char *names[SIM_COUNT_KINDS + 1] = {NULL};
    for (SimCountKind kind = 0; kind < SIM_COUNT_KINDS; kind++)
        names[kind] = sim_count_name(kind);
    g_autofree char *place = settings_place(rule->settings, rule->group, "count");
    g_autofree char *known = g_strjoinv(", ", (char **)names);
    g_set_error(&rule->error, WORKBOOK_ERROR, 0, "%s: `count` must be one of %s", place, known);
    return SIM_COUNT_WARP_INSTRUCTIONS;
}

static FindingKind finding_kind_named(const Rule *rule)
{
    for (FindingKind kind = 0; kind < FINDING_KINDS; kind++)
        if (finding_kind_is_slow(kind) && rule_says(rule, "kind", finding_kind_name(kind)))
            return kind;
    return FINDING_EXCESS_WORK;
}

// Most instructions may well be in a helper that works out an index. The line that loads most is
// the body of the loop that calls it.
static uint64_t blame_of(const SimLine *line, SimCountKind kind)
{
    if (kind != SIM_COUNT_WARP_INSTRUCTIONS && kind != SIM_COUNT_THREAD_INSTRUCTIONS)
        return line->counts.of[kind];
    return line->counts.of[SIM_COUNT_GLOBAL_LOAD_REQUESTS] +
           line->counts.of[SIM_COUNT_SHARED_LOAD_REQUESTS];
}

static const SimLine *busiest_line(const Profile *profile, SimCountKind kind)
{
    const SimLine *busiest = NULL;
    for (guint i = 0; i < profile->lines->len; i++) {
        const SimLine *line = &g_array_index(profile->lines, SimLine, i);
        if (blame_of(line, kind) > (busiest != NULL ? blame_of(busiest, kind) : 0))
            busiest = line;
    }
    return busiest;
}

// In its largest input or output.
static size_t most_elements(const Workload *workload)
{
    size_t most = 0;
    for (size_t i = 0; i < workload->buffer_count; i++)
        if (workload->buffers[i].role != ROLE_SCRATCH)
            most = MAX(most, workload->buffers[i].width * workload->buffers[i].height);
    return most;
}

Finding *check_count(Rule *rule)
{
    const bool on_probe = rule_says(rule, "trial", "probe");
    const Profile *profile = on_probe ? rule->profiles->probe : rule->profiles->counted;
    const SimCountKind kind = count_named(rule);
    const uint64_t textbook = (on_probe ? rule->textbook->probe : rule->textbook->counted).of[kind];
    const Workload *workload = on_probe ? &rule->probe : &rule->counted;
    const double limit = rule_number(rule, "times_textbook") * (double)textbook +
                         rule_number(rule, "per_element") * (double)most_elements(workload) +
                         rule_number(rule, "plus");
    if (rule->error != NULL || profile == NULL || (double)profile->total.of[kind] <= limit)
        return NULL;

    g_autofree char *what = rule_text(rule, "what");
    const Trial *trial = &workload->trial;
    Finding *finding =
        finding_create(finding_kind_named(rule), "too many %s in `%s`",
                       what != NULL ? what : sim_count_name(kind), trial->function->name);
    finding->pattern = g_strdup(rule->name);
    finding->example = trial_describe(trial);
    g_autofree char *own = grouped_digits(profile->total.of[kind]);
    g_autofree char *theirs = grouped_digits(textbook);
    g_autofree char *most = grouped_digits((uint64_t)limit);
    finding->detail = g_strdup_printf(
        "The count is %s. The textbook solution's is %s, and the exercise allows at most %s.", own,
        theirs, most);
    const SimLine *line = busiest_line(profile, kind);
    if (line != NULL)
        finding_add_location(finding, line->where, "the busiest line");
    return finding;
}
