// Writes all that a graded class gives its instructor.
#pragma once

#include "class/publish/summary.h"

// It holds one student's results at a time, whatever the size of the class.
Summary *classroom_publish(const Classroom *classroom, GError **error);
