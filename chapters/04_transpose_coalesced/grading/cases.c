// Chapter 4's trials: those of any transpose. The rules in exercise.ini set it apart.
#define TRANSPOSE_NAME "transpose_coalesced"
#define TRANSPOSE_OWN_TRIALS {&transpose, {8191, 12289}, BENCH}
#include "transpose_trials.h"
