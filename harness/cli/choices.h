// The option values that several commands share.
#pragma once

#include "cli/command.h"

// Each leaves its result alone for NULL, and returns false, having said why, for an unknown value.
bool choose_solution(const char *text, SolutionKind *solution);
bool choose_backend(const char *text, Backend *backend);
bool choose_card(const char *text, const CardModel **card);
bool choose_number(const char *option, const char *text, uint64_t least, uint64_t most,
                   uint64_t *number);

// The entry for --card, which fills `*text`.
GOptionEntry card_option(char **text);
