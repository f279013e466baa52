// The option values that several commands share.
#include "cli/choices.h"

// Returns 0 or 1 for the two values, and -1 for any other.
static int choose_between(const char *option, const char *text, const char *first,
                          const char *second)
{
    if (g_str_equal(text, first) || g_str_equal(text, second))
        return g_str_equal(text, second);
    return command_fail(-1, "%s takes %s or %s, not \"%s\"", option, first, second, text);
}

bool choose_solution(const char *text, SolutionKind *solution)
{
    if (text == NULL)
        return true;
    const int choice = choose_between("--solution", text, "textbook", "tuned");
    *solution = choice == 0 ? SOLUTION_TEXTBOOK : SOLUTION_TUNED;
    return choice >= 0;
}

bool choose_backend(const char *text, Backend *backend)
{
    if (text == NULL)
        return true;
    const int choice = choose_between("--backend", text, "sim", "gpu");
    *backend = choice == 0 ? BACKEND_SIM : BACKEND_GPU;
    return choice >= 0;
}

bool choose_card(const char *text, const CardModel **card)
{
    if (text == NULL)
        return true;
    *card = card_find(text);
    return *card != NULL || command_fail(false, "--card takes " CARD_NAMES ", not \"%s\"", text);
}

GOptionEntry card_option(char **text)
{
    return (GOptionEntry){
        "card", 0, 0, G_OPTION_ARG_STRING, text, "The card to simulate: " CARD_NAMES, "NAME"};
}

bool choose_number(const char *option, const char *text, uint64_t least, uint64_t most,
                   uint64_t *number)
{
    if (text == NULL || g_ascii_string_to_unsigned(text, 10, least, most, number, NULL))
        return true;
    command_fail(EXIT_USAGE,
                 "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
                 ", not \"%s\"",
                 option, least, most, text);
    return false;
}
