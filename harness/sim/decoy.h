// An experiment that finds whether a call's output comes from its kernels or from its host code.
//
// The call is made twice, and the first time the card records all that the host is shown. The
// second time the kernels have other data, but the host is shown the same as before: a decoy. Bytes
// that the host hands back unchanged turn into the real ones that they stood for. So the output is
// right for the kernels' data unless it rests on something that the host worked out.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct SimDecoy SimDecoy;

SimDecoy *sim_decoy_create(void);
void sim_decoy_destroy(SimDecoy *decoy);

// Before the first call. Forgets any earlier experiment.
void sim_decoy_record(SimDecoy *decoy);

// Before the second. With `spoils`, whatever else the host hands over is changed too.
void sim_decoy_replay(SimDecoy *decoy, bool spoils);

// For an input that starts on the host, which holds `shown` in place of `real`.
void sim_decoy_add_input(SimDecoy *decoy, const void *shown, const void *real, size_t size);

// Does to these bytes what handing them to the card would: for an output that ends on the host.
void sim_decoy_translate(SimDecoy *decoy, void *bytes, size_t size);

// False if the call moved too much data to follow.
bool sim_decoy_kept_up(const SimDecoy *decoy);
