// Makes trials of other sizes than those in the table.
#include "grade/sizes/ruler.h"

#include "base/divisor.h"

// A size is a length if some row takes it this far.
enum { LEAST_LENGTH_LIMIT = 4096 };

// A side as short as this is part of a trial's shape, and is kept.
enum { THIN_SIDE = 64 };

Ruler ruler_for(TrialList table, const Function *function)
{
    Ruler ruler = {0};
    for (size_t i = 0; i < MAX_SIZES && function->size_names[i] != NULL; i++) {
        ruler.is_power_of_two[i] = true;
        for (const Trial *row = table.trials; row < table.trials + table.count; row++) {
            const int64_t size = row->sizes[i];
            if (row->function != function || size <= 0)
                continue;
            ruler.is_length[i] |= size >= LEAST_LENGTH_LIMIT;
            ruler.is_power_of_two[i] &= (size & (size - 1)) == 0;
            ruler.step[i] = greatest_common_divisor(ruler.step[i], size);
        }
    }
    return ruler;
}

int64_t ruler_longest(const Ruler *ruler, const Trial *trial)
{
    int64_t longest = 0;
    for (size_t i = 0; i < MAX_SIZES; i++)
        longest = MAX(longest, ruler->is_length[i] ? trial->sizes[i] : 0);
    return longest;
}

int64_t ruler_aspect(const Ruler *ruler, const Trial *trial)
{
    int64_t aspect = 1;
    for (size_t i = 0; i < MAX_SIZES; i++)
        if (ruler->is_length[i] && trial->sizes[i] > THIN_SIDE)
            aspect = MAX(aspect, ruler_longest(ruler, trial) / trial->sizes[i]);
    return aspect;
}

// The nearest allowed size from `size` up, unless that is past `most`.
static int64_t snap(const Ruler *ruler, size_t index, int64_t size, Grain grain, int64_t most)
{
    int64_t step = ruler->step[index];
    if (ruler->is_power_of_two[index]) {
        while (step < size)
            step *= 2;
    } else if (grain == GRAIN_ALIGNED) {
        step *= ALIGNED_LENGTH / greatest_common_divisor(step, ALIGNED_LENGTH);
    } else if (step == 1) {
        return MIN(size | 1, (most - 1) | 1);
    }
    return MIN((MAX(size, 1) + step - 1) / step * step, most);
}

Trial ruler_scale(const Ruler *ruler, Trial model, int64_t longest, Grain grain)
{
    const double factor = (double)longest / (double)ruler_longest(ruler, &model);
    for (size_t i = 0; i < MAX_SIZES; i++) {
        const int64_t most = model.sizes[i];
        if (ruler->is_length[i] && most > THIN_SIDE)
            model.sizes[i] = snap(ruler, i, (int64_t)((double)most * factor + 0.5), grain, most);
    }
    return model;
}

bool ruler_halve(const Ruler *ruler, Trial *trial)
{
    const int64_t longest = ruler_longest(ruler, trial);
    bool has_shrunk = false;
    for (size_t i = 0; i < MAX_SIZES && longest > THIN_SIDE; i++) {
        if (!ruler->is_length[i] || trial->sizes[i] != longest)
            continue;
        const int64_t rest = longest % THIN_SIDE;
        const int64_t half = MAX((longest - rest) / 2 + rest, ruler->step[i]);
        trial->sizes[i] = half / ruler->step[i] * ruler->step[i];
        has_shrunk |= trial->sizes[i] < longest;
    }
    return has_shrunk;
}

uint64_t trial_bytes(const Trial *trial)
{
    const Workload workload = workload_describe(*trial);
    return workload_bytes(&workload, ROLE_INPUT) + workload_bytes(&workload, ROLE_OUTPUT);
}

double trial_work(const Trial *trial)
{
    enum { FLOPS_LIKE_A_BYTE = 8 };
    const Function *function = trial->function;
    const double flops = function->flops != NULL ? function->flops(trial->sizes) : 0;
    return flops / FLOPS_LIKE_A_BYTE + (double)trial_bytes(trial) + 1;
}

int trial_compare_work(const void *left, const void *right)
{
    const double difference = trial_work(left) - trial_work(right);
    return (difference > 0) - (difference < 0);
}
