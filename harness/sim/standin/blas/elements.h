// The kinds of number that a matrix may hold, to and from doubles.
#pragma once

#include <library_types.h>
#include <stddef.h>

// 0 for a type that is not served.
size_t workbook_blas_element_bytes(cudaDataType type);

double workbook_blas_read(const void *elements, size_t index, cudaDataType type);
// Rounds to the nearest.
void workbook_blas_write(void *elements, size_t index, cudaDataType type, double value);
