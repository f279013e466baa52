// Every finding gets a reason and a question.
#include "samples.h"

#include "report/advice.h"

static Finding *advised(FindingKind kind, const char *pattern)
{
    Finding *finding = finding_create(kind, "headline");
    finding->pattern = g_strdup(pattern);
    finding_add_advice(finding);
    return finding;
}

static void every_kind_has_advice_even_for_an_unknown_pattern(void **state G_GNUC_UNUSED)
{
    for (FindingKind kind = 0; kind < FINDING_KINDS; kind++) {
        Finding *finding = advised(kind, "never-heard-of");
        assert_non_null(finding->why);
        assert_contains(finding->next, "?");
        finding_destroy(finding);
    }
}

static void a_pattern_counts_only_within_its_kind(void **state G_GNUC_UNUSED)
{
    Finding *race = advised(FINDING_RACE, "shared");
    Finding *unset = advised(FINDING_UNINITIALIZED, "shared");
    assert_contains(race->next, "whole block");
    assert_contains(unset->why, "Shared memory is not cleared");
    finding_destroy(race);
    finding_destroy(unset);
}

static void a_exercises_own_words_are_kept(void **state G_GNUC_UNUSED)
{
    Finding *finding = finding_create(FINDING_WRONG_OUTPUT, "headline");
    finding->next = g_strdup("Which channel comes first?");
    finding_add_advice(finding);
    assert_string_equal(finding->next, "Which channel comes first?");
    assert_non_null(finding->why);
    finding_destroy(finding);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_has_advice_even_for_an_unknown_pattern),
        cmocka_unit_test(a_pattern_counts_only_within_its_kind),
        cmocka_unit_test(a_exercises_own_words_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
