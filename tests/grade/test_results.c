// Stored results open whole. The files in results/ are in format 1, and must never be rewritten.
#include "base/files.h"
#include "report/json.h"
#include "trials.h"

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void stored_results_lose_nothing(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) paths = files_list(SOURCE_DIR "/tests/grade/results", "*.json");
    assert_true(paths->len > 0);
    for (guint i = 0; i < paths->len; i++) {
        json_auto_t *stored = json_load_file(paths->pdata[i], 0, NULL);
        g_autoptr(Result) result = result_load(paths->pdata[i], NULL);
        assert_non_null(result);
        json_auto_t *again = result_to_json(result);
        const char *key;
        json_t *value;
        json_object_foreach (stored, key, value)
            if (!json_equal(value, json_object_get(again, key)))
                fail_msg("%s: \"%s\" changed", (const char *)paths->pdata[i], key);
    }
}

static void other_json_is_refused(G_GNUC_UNUSED void **state)
{
    const char *texts[] = {
        "[]",
        "{\"format\": 2, \"backend\": \"sim\", \"verdict\": \"pass\"}",
        "{\"format\": 1, \"backend\": \"sim\", \"verdict\": \"great\"}",
        "{\"format\": 1, \"backend\": \"sim\", \"verdict\": \"fail\", \"findings\": [{}]}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        json_auto_t *json = json_loads(texts[i], 0, NULL);
        assert_non_null(json);
        assert_null(result_from_json(json));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stored_results_lose_nothing),
        cmocka_unit_test(other_json_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
