// Finds the pattern in a submission's wrong outputs: within one output, and across the sizes tried.
#include "grade/judge/wrong_output.h"

#include <string.h>

// On fewer, many mistakes give the same output.
enum { LEAST_TELLING_ELEMENTS = 16 };

typedef struct {
    const Function *function;
    size_t width, height; // of the largest input or output
    uint64_t blocks;
    bool is_right;
    // The rest are for a wrong one.
    bool is_second_call;
    bool depends_on_order;
    char *example;
    char *first_error;
    const char *pattern;
    char *sentence;
    const Mistake *mistake;
    OutputMap *map;
    SimLocation writer;
} Outcome;

struct WrongOutputs {
    GArray *outcomes;
};

static void clear_outcome(void *pointer)
{
    Outcome *outcome = pointer;
    g_free(outcome->example);
    g_free(outcome->first_error);
    g_free(outcome->sentence);
    output_map_destroy(outcome->map);
}

WrongOutputs *wrong_outputs_create(void)
{
    WrongOutputs *outputs = g_new(WrongOutputs, 1);
    outputs->outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    g_array_set_clear_func(outputs->outcomes, clear_outcome);
    return outputs;
}

void wrong_outputs_destroy(WrongOutputs *outputs)
{
    if (outputs == NULL)
        return;
    g_array_unref(outputs->outcomes);
    g_free(outputs);
}

// The output gives the shape, unless it is a summary of a larger input, as a sum is.
static Outcome outcome_of(const Workload *workload, const Profile *profile)
{
    enum { SUMMARY_RATIO = 8 };
    Outcome outcome = {.function = workload->trial.function,
                       .blocks = profile_most_blocks(profile)};
    size_t heaviest = 0;
    for (size_t i = 0; i < workload->buffer_count; i++) {
        const Buffer *buffer = &workload->buffers[i];
        const size_t weight =
            buffer->width * buffer->height * (buffer_is(buffer, ROLE_OUTPUT) ? SUMMARY_RATIO : 1);
        if (buffer->role != ROLE_SCRATCH && weight > heaviest) {
            heaviest = weight;
            outcome.width = buffer->width;
            outcome.height = buffer->height;
        }
    }
    return outcome;
}

void wrong_outputs_add_right(WrongOutputs *outputs, const Workload *workload,
                             const Profile *profile)
{
    Outcome outcome = outcome_of(workload, profile);
    outcome.is_right = true;
    g_array_append_val(outputs->outcomes, outcome);
}

static const Mistake *matching_mistake(const Workload *workload, size_t index, const void *actual)
{
    const Function *function = workload->trial.function;
    for (size_t m = 0; m < function->mistake_count; m++) {
        g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
        Call call = workload->reference;
        for (size_t i = 0; i < workload->buffer_count; i++) {
            if (workload->buffers[i].role == ROLE_INPUT)
                continue;
            call.buffers[i] = g_malloc0(MAX(1, buffer_bytes(&workload->buffers[i])));
            g_ptr_array_add(owned, call.buffers[i]);
        }
        workload_consult(workload, function->mistakes[m].oracle, &call);
        Comparison comparison = comparison_of(workload, index, actual);
        comparison.expected = call.buffers[index];
        if (output_is_right(&comparison))
            return &function->mistakes[m];
    }
    return NULL;
}

void wrong_outputs_add_wrong(WrongOutputs *outputs, const Workload *workload, size_t index,
                             const void *actual, const Profile *profile, bool is_second_call)
{
    const Comparison comparison = comparison_of(workload, index, actual);
    Outcome outcome = outcome_of(workload, profile);
    outcome.is_second_call = is_second_call;
    outcome.example = trial_describe(&workload->trial);
    outcome.first_error = output_describe_first_error(&comparison);
    outcome.pattern = output_find_pattern(&comparison, &outcome.sentence);
    outcome.mistake = matching_mistake(workload, index, actual);
    outcome.writer = profile_find_writer(profile, workload->buffers[index].name);
    if (buffer_bytes(comparison.buffer) > element_bytes(comparison.buffer->type))
        outcome.map = output_draw_map(&comparison);
    else
        g_clear_pointer(&outcome.sentence, g_free); // a lone value has been described in full
    g_array_append_val(outputs->outcomes, outcome);
}

void wrong_outputs_add_invalid(WrongOutputs *outputs, const Workload *workload, const char *fault,
                               const Profile *profile, bool is_second_call)
{
    Outcome outcome = outcome_of(workload, profile);
    outcome.is_second_call = is_second_call;
    outcome.example = trial_describe(&workload->trial);
    outcome.first_error = g_strdup(fault);
    for (size_t i = 0; i < workload->buffer_count && outcome.writer.line == 0; i++)
        if (buffer_is(&workload->buffers[i], ROLE_OUTPUT))
            outcome.writer = profile_find_writer(profile, workload->buffers[i].name);
    g_array_append_val(outputs->outcomes, outcome);
}

static size_t elements_of(const Outcome *outcome)
{
    return outcome->width * outcome->height;
}

// A thin matrix hides a pattern that a broad one shows, and so does a short array.
static bool shows_more(const Outcome *outcome, const Outcome *other)
{
    const size_t breadth = MIN(outcome->width, outcome->height);
    const size_t other_breadth = MIN(other->width, other->height);
    return breadth != other_breadth ? breadth > other_breadth
                                    : elements_of(outcome) > elements_of(other);
}

typedef struct {
    Outcome *smallest; // of the wrong ones
    Outcome *clearest;
    Outcome *mistaken; // the clearest that matches a known mistake
    bool first_call_was_wrong;
    bool depends_on_order;
    size_t largest_right_square;
    bool square_was_wrong;
    bool one_block_was_right, one_block_was_wrong, many_blocks_were_right;
} Tally;

static Tally tally_outcomes(const WrongOutputs *outputs, const Function *function)
{
    Tally tally = {0};
    for (guint i = 0; i < outputs->outcomes->len; i++) {
        Outcome *outcome = &g_array_index(outputs->outcomes, Outcome, i);
        if (outcome->function != function)
            continue;
        const bool is_square = outcome->width == outcome->height;
        if (outcome->is_right) {
            tally.largest_right_square =
                MAX(tally.largest_right_square, is_square ? outcome->width : 0);
            tally.one_block_was_right |= outcome->blocks == 1 && elements_of(outcome) > 1;
            tally.many_blocks_were_right |= outcome->blocks > 1;
            continue;
        }
        tally.first_call_was_wrong |= !outcome->is_second_call;
        tally.depends_on_order |= outcome->depends_on_order;
        tally.square_was_wrong |= is_square;
        tally.one_block_was_wrong |= outcome->blocks <= 1;
        if (tally.smallest == NULL || elements_of(outcome) < elements_of(tally.smallest))
            tally.smallest = outcome;
        if (tally.clearest == NULL || shows_more(outcome, tally.clearest))
            tally.clearest = outcome;
        if (outcome->mistake != NULL && elements_of(outcome) >= LEAST_TELLING_ELEMENTS &&
            (tally.mistaken == NULL || shows_more(outcome, tally.mistaken)))
            tally.mistaken = outcome;
    }
    return tally;
}

// Returns the pattern, and appends it to `detail` in words.
static const char *explain(const Tally *tally, GString *detail)
{
    const Outcome *clearest = tally->clearest;
    if (!tally->first_call_was_wrong && tally->depends_on_order) {
        g_string_append(detail, " The output depends on the order in which blocks and warps run: "
                                "it is right from the first to the last, and wrong in reverse.");
        return "order";
    }
    if (!tally->first_call_was_wrong) {
        g_string_append(detail, " The first call was right. This was a second call, with new data "
                                "in the same buffers.");
        return "stale";
    }
    if (tally->mistaken != NULL) {
        if (tally->mistaken != clearest)
            g_string_append_printf(detail, " With %s:", tally->mistaken->example);
        g_string_append_printf(detail, " %s", tally->mistaken->mistake->detail);
        return tally->mistaken->mistake->pattern;
    }
    if (clearest->sentence != NULL && clearest == tally->smallest)
        g_string_append_printf(detail, " In all, %s.", clearest->sentence);
    else if (clearest->sentence != NULL)
        g_string_append_printf(detail, " With %s, %s.", clearest->example, clearest->sentence);
    if (clearest->pattern != NULL && strcmp(clearest->pattern, "not-a-number") != 0)
        return clearest->pattern;
    // Unless a square was as large, it may be the size that matters and not the shape.
    if (!tally->square_was_wrong &&
        tally->largest_right_square >= MAX(tally->smallest->width, tally->smallest->height)) {
        g_string_append(detail, " Every square size came out right.");
        return "square-only";
    }
    if (tally->one_block_was_right && !tally->one_block_was_wrong &&
        !tally->many_blocks_were_right) {
        g_string_append(detail, " It is right with one block, and wrong with more.");
        return "one-block-only";
    }
    return clearest->pattern;
}

static const Function *first_wrong_function(const WrongOutputs *outputs)
{
    for (guint i = 0; i < outputs->outcomes->len; i++)
        if (!g_array_index(outputs->outcomes, Outcome, i).is_right)
            return g_array_index(outputs->outcomes, Outcome, i).function;
    return NULL;
}

bool wrong_outputs_any(const WrongOutputs *outputs)
{
    return first_wrong_function(outputs) != NULL;
}

bool wrong_outputs_seem_stale(const WrongOutputs *outputs)
{
    const GArray *outcomes = outputs->outcomes;
    return outcomes->len > 0 && g_array_index(outcomes, Outcome, outcomes->len - 1).is_second_call;
}

void wrong_outputs_blame_order(WrongOutputs *outputs)
{
    g_array_index(outputs->outcomes, Outcome, outputs->outcomes->len - 1).depends_on_order = true;
}

Finding *wrong_outputs_finding(WrongOutputs *outputs, uint64_t seed, OutputMap **map)
{
    const Function *function = first_wrong_function(outputs);
    const Tally tally = tally_outcomes(outputs, function);
    if (function == NULL || tally.smallest == NULL || tally.clearest == NULL)
        return NULL;

    Finding *finding =
        finding_create(FINDING_WRONG_OUTPUT, "`%s` gives a wrong output", function->name);
    GString *detail = g_string_new(tally.smallest->first_error);
    finding->pattern = g_strdup(explain(&tally, detail));
    g_string_append_printf(detail, " `--seed %" G_GUINT64_FORMAT "` repeats this data.", seed);
    finding->detail = g_string_free(detail, FALSE);
    finding->example = g_strdup(tally.smallest->example);
    if (tally.first_call_was_wrong && tally.mistaken != NULL)
        finding->next = g_strdup(tally.mistaken->mistake->question);
    finding_add_location(finding, tally.clearest->writer, "the output is written here");
    *map = g_steal_pointer(&tally.clearest->map);
    return finding;
}
