// Decodes the body of a function.
#pragma once

#include "sim/ptx/code.h"

// Never fails: what it cannot understand becomes PTX_OP_UNSUPPORTED.
PtxBody *ptx_body_decode(PtxProgram *program, const PtxFunction *function);

void ptx_body_destroy(PtxBody *body);
