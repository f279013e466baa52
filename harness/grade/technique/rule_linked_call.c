// The rule that the main file calls a device function which only the device link supplies.
#include "grade/technique/rule.h"

#include <string.h>

// PTX declares a function `.extern` only if the file calls it and does not define it. The program
// has linked, so another of the student's files does.
static bool needs_from_another_file(const Module *module, const char *function)
{
    g_autofree char *name = g_regex_escape_string(function, -1);
    g_autofree char *declaration = g_strdup_printf(
        "^\\.extern \\.func\\s+(\\([^)]*\\)\\s*)?(_Z%zu%s|%s\\b)", strlen(function), name, name);
    return g_regex_match_simple(declaration, module->optimised_ptx, G_REGEX_MULTILINE, 0);
}

Finding *check_linked_call(Rule *rule)
{
    g_autofree char *function = rule_text(rule, "function");
    if (needs_from_another_file(rule->build->modules->pdata[0], function))
        return NULL;
    Finding *finding = finding_create(
        FINDING_COMPILE_ERROR, "%s does not get `%s` from another file", rule->main_file, function);
    finding->pattern = g_strdup(rule->name);
    finding->detail =
        g_strdup_printf("The output is right, but %s either defines `%s` itself or never calls it.",
                        rule->main_file, function);
    return finding;
}
