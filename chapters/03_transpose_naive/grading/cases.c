// Chapter 3's trials: those of any transpose. The rules in exercise.ini set it apart.
#define TRANSPOSE_NAME "transpose_naive"
#include "transpose_trials.h"
