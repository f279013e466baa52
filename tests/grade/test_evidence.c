// From findings to their order, the verdict and the marks.
#include "grade/grade.h"
#include "grade/judge/evidence.h"

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static Finding *finding_at(FindingKind kind, uint32_t line)
{
    Finding *finding = finding_create(kind, "a finding");
    finding_add_site(finding, "mine.cu", line, NULL);
    return finding;
}

// Each pair is a kind and a line, all from one call.
static Result *conclude(const int pairs[][2], size_t count)
{
    g_auto(Evidence) evidence = evidence_empty();
    g_autoptr(GPtrArray) call = g_ptr_array_new_with_free_func((GDestroyNotify)finding_destroy);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(call, finding_at((FindingKind)pairs[i][0], (uint32_t)pairs[i][1]));
    evidence_add_call(&evidence, call, "n 1");
    Result *result = result_create("chapter", "chapter", "sim", 0);
    result->parts[PART_CORRECTNESS].checked = result->parts[PART_TECHNIQUE].checked = true;
    evidence_conclude(&evidence, result);
    return result;
}

static const Finding *nth(const Result *result, guint index)
{
    assert_true(index < result->findings->len);
    return result->findings->pdata[index];
}

static void causes_come_first_and_effects_fold(G_GNUC_UNUSED void **state)
{
    static const int found[][2] = {{FINDING_UNINITIALIZED, 19}, {FINDING_RACE, 19},
                                   {FINDING_RACE, 25},          {FINDING_RACE, 25},
                                   {FINDING_INPUT_MODIFIED, 3}, {FINDING_API_ERROR, 40}};
    g_autoptr(Result) result = conclude(found, G_N_ELEMENTS(found));
    assert_int_equal(result->verdict, VERDICT_FAIL);
    assert_int_equal(result->findings->len, 4);
    assert_int_equal(nth(result, 0)->kind, FINDING_API_ERROR);
    assert_int_equal(nth(result, 1)->kind, FINDING_RACE);
    assert_int_equal(nth(result, 1)->folded, 1);
    assert_int_equal(nth(result, 2)->kind, FINDING_INPUT_MODIFIED);
    assert_int_equal(nth(result, 3)->sites[0].line, 25);
    assert_int_equal(nth(result, 3)->repeats, 1);
}

static void a_known_fault_outranks_what_could_not_be_run(G_GNUC_UNUSED void **state)
{
    static const int found[][2] = {{FINDING_UNSUPPORTED, 5}, {FINDING_RACE, 4}};
    g_autoptr(Result) unknown = conclude(found, 1);
    assert_int_equal(unknown->verdict, VERDICT_ERROR);
    g_autoptr(Result) known = conclude(found, 2);
    assert_int_equal(known->verdict, VERDICT_FAIL);
}

static int marks_for(const Policy *policy, const int pairs[][2], size_t count)
{
    g_autoptr(Result) result = conclude(pairs, count);
    result->medal = MEDAL_GOLD;
    policy_score(policy, result);
    assert_int_equal((int)result->max_score, 85);
    return (int)result->score;
}

static void marks_follow_the_policy(G_GNUC_UNUSED void **state)
{
    static const int slow[][2] = {{FINDING_BANK_CONFLICT, 1}};
    static const int unsafe[][2] = {{FINDING_LEAK, 1}, {FINDING_RACE, 2}};
    Policy policy = policy_default();
    assert_int_equal(marks_for(&policy, slow, 0), 85);
    assert_int_equal(marks_for(&policy, slow, 1), 60);
    assert_int_equal(marks_for(&policy, unsafe, 1), 0);
    policy.partial_credit[FINDING_LEAK] = 0.5;
    policy.medal_bonus[MEDAL_GOLD] = 5;
    assert_int_equal(marks_for(&policy, slow, 0), 90);
    assert_int_equal(marks_for(&policy, unsafe, 1), 30);
    assert_int_equal(marks_for(&policy, unsafe, 2), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(causes_come_first_and_effects_fold),
        cmocka_unit_test(a_known_fault_outranks_what_could_not_be_run),
        cmocka_unit_test(marks_follow_the_policy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
