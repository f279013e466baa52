// The kernel of transpose.cu, in OpenCL.
enum { TILE = 32, ROWS = 8 };

kernel void transpose(global const float *in, global float *out, int width, int height)
{
    local float tile[TILE][TILE + 1];
    const int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    const int x = get_local_id(0);
    for (int y = get_local_id(1); y < TILE; y += ROWS)
        if (left + x < width && top + y < height)
            tile[y][x] = in[(top + y) * width + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = get_local_id(1); y < TILE; y += ROWS)
        if (top + x < height && left + y < width)
            out[(left + y) * height + top + x] = tile[x][y];
}
