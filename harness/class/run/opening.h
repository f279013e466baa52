// The start of a run over a class.
#pragma once

#include "class/run/classroom.h"

// Reads and checks every input, and grades nothing.
Classroom *classroom_open(const ClassOptions *options, GError **error);
