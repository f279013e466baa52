// What the simulator keeps in the 128 bytes of a CUtensorMap. A card's own layout is not published.
#pragma once

#include <stdint.h>

enum {
    EXEC_TENSOR_MAP_BYTES = 128,
    EXEC_TENSOR_MAP_ALIGNMENT = 64,
    EXEC_TENSOR_DIMENSIONS = 5,
    EXEC_TENSOR_BOX_SIDE = 256,
};

// The first dimension is the one whose elements are neighbours in memory.
typedef struct {
    uint64_t address;
    uint64_t sides[EXEC_TENSOR_DIMENSIONS];
    uint64_t strides[EXEC_TENSOR_DIMENSIONS - 1]; // in bytes, from the second dimension on
    uint16_t box[EXEC_TENSOR_DIMENSIONS];
    uint8_t steps[EXEC_TENSOR_DIMENSIONS];
    uint8_t dimensions;
    uint8_t type;          // a PtxType
    uint8_t swizzle_bytes; // or 0
    uint8_t fills_with_nan;
    uint8_t flushes;
    uint32_t seal;
} ExecTensorMap;

// Tells a map from other bytes, and from one that has been changed.
static inline uint32_t exec_tensor_map_seal(const ExecTensorMap *map)
{
    uint32_t seal = 1;
    for (const uint8_t *byte = (const uint8_t *)map; byte < (const uint8_t *)&map->seal; byte++)
        seal = seal * 16777619 + *byte + 1;
    return seal;
}
