// A progress bar on stderr or, where that is no terminal, a line for each tenth of the work.
#pragma once

#include <glib.h>

typedef struct {
    guint total;
    guint shown;
    gint64 start;
} Meter;

Meter meter_start(guint total);
void meter_show(Meter *meter, guint done);
