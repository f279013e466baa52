// The launches and copies of one call, and the ways in which two calls' can differ.
#include "grade/sizes/pattern.h"

#include "report/wording.h"

static Step *find_step(const Pattern *pattern, const Step *like)
{
    for (guint i = 0; i < pattern->steps->len; i++) {
        Step *step = &g_array_index(pattern->steps, Step, i);
        if (step->name == like->name && sim_same_line(step->where, like->where))
            return step;
    }
    return NULL;
}

static void add_step(Pattern *pattern, Step step)
{
    Step *earlier = find_step(pattern, &step);
    if (earlier == NULL) {
        g_array_append_val(pattern->steps, step);
        return;
    }
    earlier->count++;
    for (ExtentKind kind = 0; kind < EXTENT_KINDS; kind++)
        earlier->extents[kind] = MAX(earlier->extents[kind], step.extents[kind]);
}

Pattern *pattern_of(const Profile *profile)
{
    Pattern *pattern = g_new(Pattern, 1);
    *pattern = (Pattern){profile == NULL, g_array_new(FALSE, FALSE, sizeof(Step))};
    for (guint i = 0; profile != NULL && i < profile->launches->len; i++) {
        const SimLaunch *launch = &g_array_index(profile->launches, SimLaunch, i);
        const uint64_t threads = launch_threads(launch) / launch_blocks(launch);
        add_step(pattern, (Step){launch->kernel,
                                 launch->where,
                                 true,
                                 1,
                                 {launch->grid[0], launch->grid[1], launch->grid[2], threads,
                                  launch->shared_bytes}});
    }
    for (guint i = 0; profile != NULL && i < profile->copies->len; i++) {
        const SimCopy *copy = &g_array_index(profile->copies, SimCopy, i);
        add_step(pattern, (Step){g_intern_string(copy->name),
                                 copy->where,
                                 false,
                                 1,
                                 {[EXTENT_BYTES] = copy->bytes}});
    }
    return pattern;
}

void pattern_destroy(Pattern *pattern)
{
    g_array_unref(pattern->steps);
    g_free(pattern);
}

uint64_t pattern_extent(const Pattern *pattern, const Step *step, ExtentKind kind)
{
    const Step *found = find_step(pattern, step);
    return found != NULL ? found->extents[kind] : 0;
}

// Each of the first few chunks or levels is news. After them, it takes twice as many to use again
// what a ring of streams or buffers holds: 5, 9, 17 and 33 are.
static uint64_t least_like_count(uint64_t count)
{
    enum { ALL_NEWS = 4, LAST_NEWS = 33 };
    if (count <= ALL_NEWS)
        return count;
    return MIN((UINT64_C(1) << (g_bit_storage(count - 1) - 1)) + 1, LAST_NEWS);
}

static char *name_step(const Step *step)
{
    return step->where.line != 0 ? g_strdup_printf("`%s` on line %u", step->name, step->where.line)
                                 : g_strdup_printf("`%s`", step->name);
}

static const char *name_extent(const Step *step, ExtentKind kind)
{
    static const char *const names[] = {"grid's width", "grid's height", "grid's depth",
                                        "block size", "shared memory"};
    return step->is_launch ? names[kind] : "size";
}

// Rounding can take a little off an extent as the data grows. A count that wraps takes much more.
static bool has_fallen(uint64_t before, uint64_t after)
{
    enum { LEAST_BEFORE = 16 };
    return before >= LEAST_BEFORE && after < before - before / 4;
}

static char *describe_step_change(const Step *before, const Step *after)
{
    g_autofree char *name = name_step(after);
    const char *verb = after->is_launch ? "launched" : "called";
    if (before == NULL)
        return g_strdup_printf("%s is first %s", name, verb);
    const uint64_t count = least_like_count(after->count);
    if (count != least_like_count(before->count))
        return count == 1 ? g_strdup_printf("%s is %s only once", name, verb)
                          : g_strdup_printf("%s is %s at least %" G_GUINT64_FORMAT " times", name,
                                            verb, count);
    for (ExtentKind kind = 0; kind < EXTENT_KINDS; kind++)
        if (has_fallen(before->extents[kind], after->extents[kind]))
            return g_strdup_printf("the %s of %s falls", name_extent(after, kind), name);
    return NULL;
}

char *pattern_describe_change(const Pattern *smaller, const Pattern *larger)
{
    if (smaller->has_failed || larger->has_failed)
        return smaller->has_failed ? NULL : g_strdup("the call begins to fail");
    for (guint i = 0; i < larger->steps->len; i++) {
        const Step *step = &g_array_index(larger->steps, Step, i);
        char *change = describe_step_change(find_step(smaller, step), step);
        if (change != NULL)
            return change;
    }
    for (guint i = 0; i < smaller->steps->len; i++) {
        const Step *step = &g_array_index(smaller->steps, Step, i);
        g_autofree char *name = name_step(step);
        if (find_step(larger, step) == NULL)
            return g_strdup_printf("%s is left out", name);
    }
    return NULL;
}

char *step_describe_limit(const Step *step, ExtentKind kind)
{
    g_autofree char *name = name_step(step);
    g_autofree char *limit = grouped_digits(step->extents[kind]);
    return g_strdup_printf("the %s of %s stops growing, at %s", name_extent(step, kind), name,
                           limit);
}
