// Shows how much of a class is graded.
#include "class/jobs/meter.h"

#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_CELLS = 30, STEPS_IN_A_LOG = 10 };

static void draw(const Meter *meter)
{
    const bool is_terminal = isatty(STDERR_FILENO);
    g_autoptr(GString) line = g_string_new(is_terminal ? "\r[" : "[");
    for (guint cell = 0; cell < BAR_CELLS; cell++)
        g_string_append_c(line, cell < meter->shown * BAR_CELLS / meter->total ? '#' : '.');
    g_string_append_printf(line, "] %u of %u", meter->shown, meter->total);
    if (meter->shown > 0 && meter->shown < meter->total) {
        const gint64 left = (g_get_monotonic_time() - meter->start) / meter->shown *
                            (meter->total - meter->shown) / G_USEC_PER_SEC;
        g_string_append_printf(line, ", about %d:%02d left", (int)(left / 60), (int)(left % 60));
    }
    fprintf(stderr, "%s%s%s", line->str, is_terminal ? "\033[K" : "",
            is_terminal && meter->shown < meter->total ? "" : "\n");
}

Meter meter_start(guint total)
{
    const Meter meter = {total, 0, g_get_monotonic_time()};
    if (total > 0)
        draw(&meter);
    return meter;
}

void meter_show(Meter *meter, guint done)
{
    if (done == meter->shown)
        return;
    const bool is_new_step =
        done * STEPS_IN_A_LOG / meter->total != meter->shown * STEPS_IN_A_LOG / meter->total;
    meter->shown = done;
    if (is_new_step || isatty(STDERR_FILENO))
        draw(meter);
}
