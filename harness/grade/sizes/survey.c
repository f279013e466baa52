// Climbs by doubling, and then bisects wherever two neighbouring patterns differ.
#include "grade/sizes/survey.h"

#include "grade/sizes/pattern.h"
#include "grade/sizes/ruler.h"

#include <string.h>

// The survey's cost, in launches and copies. Any call costs a few, and so do the host's pages.
enum { ALLOWANCE = 6000, CALL_COST = 4, PAGES_IN_A_STEP = 32 };

// A climb ends at a call that takes more than these.
enum { MOST_STEPS_IN_A_CALL = 100, MOST_PAGES_IN_A_CALL = 4096 };

// A change is placed to within one part in this many.
enum { PRECISION = 256 };

typedef struct {
    Survey *survey;
    Judge judge;
    int64_t allowance;
    // The way that is being followed. A place on it is the length of the longest side.
    Ruler ruler;
    Trial end;
    Grain grain;
    GHashTable *patterns; // by place
    bool is_at_top;       // the latest call was too costly to go on from
} Climb;

static Trial trial_at(const Climb *climb, int64_t place)
{
    return ruler_scale(&climb->ruler, climb->end, place, climb->grain);
}

static int64_t grain_of(const Climb *climb)
{
    return climb->grain == GRAIN_ALIGNED ? ALIGNED_LENGTH : 2;
}

static const Pattern *pattern_at(Climb *climb, int64_t place)
{
    const Trial trial = trial_at(climb, place);
    void *key = GSIZE_TO_POINTER((size_t)ruler_longest(&climb->ruler, &trial));
    Pattern *pattern = g_hash_table_lookup(climb->patterns, key);
    if (pattern != NULL)
        return pattern;
    g_autoptr(Profile) profile = judge_unfilled(&climb->judge, trial, NULL);
    const uint64_t steps = profile != NULL ? profile->launches->len + profile->copies->len : 0;
    const uint64_t pages = profile != NULL ? profile->host_pages : 0;
    // After a failure, the program has to be started again.
    climb->allowance -= (int64_t)(CALL_COST + (profile != NULL ? steps : MOST_STEPS_IN_A_CALL) +
                                  pages / PAGES_IN_A_STEP);
    climb->survey->host_is_busy |= pages > MOST_PAGES_IN_A_CALL;
    climb->is_at_top =
        profile == NULL || steps > MOST_STEPS_IN_A_CALL || pages > MOST_PAGES_IN_A_CALL;
    pattern = pattern_of(profile);
    g_hash_table_insert(climb->patterns, key, pattern);
    return pattern;
}

static bool is_known(const Climb *climb, const char *news)
{
    const GArray *changes = climb->survey->changes;
    for (guint i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if (change->trial.function == climb->end.function && strcmp(change->news, news) == 0)
            return true;
    }
    return false;
}

static void add_change(Climb *climb, int64_t place, const char *news)
{
    if (is_known(climb, news))
        return;
    const Change change = {trial_at(climb, place), g_strdup(news)};
    g_array_append_val(climb->survey->changes, change);
}

static bool are_close(const Climb *climb, int64_t low, int64_t high)
{
    return high - low <= MAX(grain_of(climb), high / PRECISION) || climb->allowance <= 0;
}

static char *change_between(Climb *climb, int64_t low, int64_t high)
{
    const Pattern *smaller = pattern_at(climb, low);
    return pattern_describe_change(smaller, pattern_at(climb, high));
}

// It halves a range of sizes, so the depth is under 64.
// NOLINTNEXTLINE(misc-no-recursion)
static void find_changes(Climb *climb, int64_t low, int64_t high)
{
    g_autofree char *news = change_between(climb, low, high);
    if (news == NULL || is_known(climb, news))
        return;
    if (are_close(climb, low, high)) {
        add_change(climb, high, news);
        return;
    }
    find_changes(climb, low, (low + high) / 2);
    find_changes(climb, (low + high) / 2, high);
}

// How much further on an extent that grew evenly would be larger by two.
static int64_t room_for_two_more(int64_t place, uint64_t extent)
{
    return 2 * place / (int64_t)extent + 1;
}

static void find_limit(Climb *climb, int64_t top, const Step *step, ExtentKind kind)
{
    enum { LEAST_LIMIT = 4 };
    const uint64_t limit = step->extents[kind];
    g_autofree char *news = step_describe_limit(step, kind);
    if (limit < LEAST_LIMIT || is_known(climb, news) ||
        pattern_extent(pattern_at(climb, 1), step, kind) == limit)
        return;
    int64_t low = 1;
    // A side that is rounded up stands still for a while, and so does the grid.
    const int64_t rounding = 2 * grain_of(climb) * ruler_aspect(&climb->ruler, &climb->end);
    int64_t high = top - MAX(room_for_two_more(top, limit), top / PRECISION) - rounding;
    if (high <= low || pattern_extent(pattern_at(climb, high), step, kind) != limit)
        return;
    for (int64_t rung = 2; rung + 1 < high; rung *= 2) {
        if (pattern_extent(pattern_at(climb, rung + 1), step, kind) < limit)
            low = rung + 1;
        else
            high = rung + 1;
    }
    while (!are_close(climb, low, high)) {
        const int64_t middle = (low + high) / 2;
        if (pattern_extent(pattern_at(climb, middle), step, kind) < limit)
            low = middle;
        else
            high = middle;
    }
    // One that appears at its full extent has no limit to speak of.
    if (pattern_extent(pattern_at(climb, low), step, kind) > 0)
        add_change(climb, high + room_for_two_more(high, limit), news);
}

static void follow(Climb *climb)
{
    const int64_t end = ruler_longest(&climb->ruler, &climb->end);
    g_hash_table_remove_all(climb->patterns);
    int64_t top = 1;
    bool may_go_on = !pattern_at(climb, top)->has_failed;
    for (int64_t rung = grain_of(climb); top < end && may_go_on; rung *= 2) {
        const int64_t next = MIN(rung + 1, end);
        pattern_at(climb, next);
        may_go_on = !climb->is_at_top && climb->allowance > 0;
        // Most changes come at a power of two, so that is tried before any bisecting.
        const int64_t just_below = MAX(top, next - grain_of(climb));
        g_autofree char *news = change_between(climb, top, next);
        if (news != NULL) {
            find_changes(climb, top, just_below);
            find_changes(climb, just_below, next);
        }
        top = next;
    }
    const Pattern *last = pattern_at(climb, top);
    for (guint i = 0; i < last->steps->len; i++)
        for (ExtentKind kind = 0; kind < EXTENT_KINDS; kind++)
            find_limit(climb, top, &g_array_index(last->steps, Step, i), kind);

    const bool was_cut_short = climb->allowance <= 0 || climb->survey->host_is_busy;
    if (top < end && was_cut_short && climb->grain == GRAIN_RAGGED &&
        climb->survey->limit == NULL) {
        const Trial reached = trial_at(climb, top);
        climb->survey->limit = trial_describe(&reached);
    }
}

// Several things often change at one size, and a trial just past the last of them is past all.
static void merge_neighbours(GArray *changes)
{
    const double nearly = 0.95;
    for (guint i = changes->len; i-- > 1;) {
        const Trial *larger = &g_array_index(changes, Change, i).trial;
        const Trial *smaller = &g_array_index(changes, Change, i - 1).trial;
        if (smaller->function == larger->function &&
            trial_work(smaller) > nearly * trial_work(larger))
            g_array_remove_index(changes, i - 1);
    }
}

static void clear_change(void *change)
{
    g_free(((Change *)change)->news);
}

Survey survey_make(const SessionSpec *spec, const Cases *cases)
{
    Survey survey = {.changes = g_array_new(FALSE, FALSE, sizeof(Change))};
    g_array_set_clear_func(survey.changes, clear_change);
    // What goes wrong here is found again, and judged, at the change that it makes.
    g_auto(Evidence) unheeded = evidence_empty();
    g_autoptr(GHashTable) patterns =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)pattern_destroy);
    Climb climb = {.survey = &survey,
                   .judge = {.spec = *spec, .evidence = &unheeded},
                   .allowance = ALLOWANCE,
                   .patterns = patterns};
    climb.judge.spec.depth = SIM_DEPTH_SHAPES;

    const TrialList ends = cases->lists.extremes;
    for (climb.grain = GRAIN_RAGGED; climb.grain <= GRAIN_ALIGNED; climb.grain++) {
        for (size_t i = 0; i < ends.count; i++) {
            climb.end = ends.trials[i];
            climb.ruler = ruler_for(cases->table, climb.end.function);
            if (ruler_longest(&climb.ruler, &climb.end) > 1)
                follow(&climb);
        }
    }
    judge_clear(&climb.judge);
    survey.steps = (uint64_t)(ALLOWANCE - climb.allowance);
    g_array_sort(survey.changes, trial_compare_work);
    merge_neighbours(survey.changes);
    return survey;
}

void survey_clear(Survey *survey)
{
    g_array_unref(survey->changes);
    g_free(survey->limit);
}
