// The median of some timings.
#include "base/median.h"

static int compare_doubles(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

double median(GArray *values)
{
    g_array_sort(values, compare_doubles);
    return (g_array_index(values, double, (values->len - 1) / 2) +
            g_array_index(values, double, values->len / 2)) /
           2;
}
