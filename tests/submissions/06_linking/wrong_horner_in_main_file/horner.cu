#include "horner.cuh"
