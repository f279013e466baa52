// Chapter 6, the second file: device code that a kernel in linking.cu calls.
// Check: ./workbook grade 06    Stuck: ./workbook hint 06
#include "horner.cuh"

// TODO 1: define the function that horner.cuh declares.
