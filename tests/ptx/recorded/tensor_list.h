// The instructions that tensor_cores.cu tries, and that the parser's fuzzing damages.
//
// WARP(factors, sums, text) runs in one warp, and GROUP(factors, sums, text) in four. The registers
// a0.., b0.. and the memory at S (shared) and G (global) hold factors; c0.. and d0.. hold sums. The
// results are d0.., and what is then at S. L is the lane's own row of S, and D1 and D2 are
// descriptors that lack only their strides.

// clang-format off
#define R1(r) "{" #r "0}"
#define R2(r) "{" #r "0," #r "1}"
#define R4(r) "{" #r "0," #r "1," #r "2," #r "3}"
#define R8(r) "{" #r "0," #r "1," #r "2," #r "3," #r "4," #r "5," #r "6," #r "7}"
#define R12 "{d0,d1,d2,d3,d4,d5,d6,d7,d8,d9,d10,d11}"
#define TEN(n) "d" #n "0,d" #n "1,d" #n "2,d" #n "3,d" #n "4,d" #n "5,d" #n "6,d" #n "7,d" #n "8,d" #n "9,"
#define R64 "{" TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) "d60,d61,d62,d63}"

#define MMA(factors, sums, form, d_count, a_count, b_count)                                        \
    WARP(factors, sums, "mma.sync.aligned." form " " R##d_count(d) "," R##a_count(a) "," R##b_count(b) "," R##d_count(c) ";")
MMA(F16, F32, "m16n8k8.row.col.f32.f16.f16.f32", 4, 2, 1) MMA(F16, F32, "m16n8k16.row.col.f32.f16.f16.f32", 4, 4, 2)
MMA(F16, F16, "m16n8k8.row.col.f16.f16.f16.f16", 2, 2, 1) MMA(F16, F16, "m16n8k16.row.col.f16.f16.f16.f16", 2, 4, 2)
MMA(BF16, F32, "m16n8k8.row.col.f32.bf16.bf16.f32", 4, 2, 1) MMA(BF16, F32, "m16n8k16.row.col.f32.bf16.bf16.f32", 4, 4, 2)
MMA(F32, F32, "m16n8k4.row.col.f32.tf32.tf32.f32", 4, 2, 1) MMA(F32, F32, "m16n8k8.row.col.f32.tf32.tf32.f32", 4, 4, 2)
MMA(E4M3, F32, "m16n8k32.row.col.f32.e4m3.e4m3.f32", 4, 4, 2) MMA(E5M2, F32, "m16n8k32.row.col.f32.e5m2.e5m2.f32", 4, 4, 2)
MMA(BITS, BITS, "m8n8k16.row.col.s32.s8.s8.s32", 2, 1, 1) MMA(BITS, BITS, "m16n8k16.row.col.s32.u8.s8.s32", 4, 2, 1)
MMA(BITS, BITS, "m16n8k32.row.col.s32.s8.u8.s32", 4, 4, 2) MMA(BITS, LIMITS, "m16n8k32.row.col.s32.s8.s8.s32", 4, 4, 2)
MMA(BITS, LIMITS, "m16n8k32.row.col.satfinite.s32.s8.s8.s32", 4, 4, 2)

#define TILES(count, how)                                                                          \
    WARP(BITS, BITS, "ldmatrix.sync.aligned.m8n8.x" #count how ".shared.b16 " R##count(d) ", [L];") \
    WARP(BITS, BITS, "stmatrix.sync.aligned.m8n8.x" #count how ".shared.b16 [L+16], " R##count(a) ";")
TILES(1, "") TILES(2, "") TILES(4, "") TILES(1, ".trans") TILES(2, ".trans") TILES(4, ".trans")

#define LOAD(form, type, count)                                                                    \
    WARP(BITS, BITS, "wmma.load." form ".sync.aligned.row.shared." type " " R##count(d) ", [S], 48;") \
    WARP(BITS, BITS, "wmma.load." form ".sync.aligned.col.global." type " " R##count(d) ", [G+32], 32;")
#define SUMS(shape, type, count)                                                                   \
    LOAD("c." shape, type, count)                                                                  \
    WARP(BITS, BITS, "wmma.store.d.sync.aligned.row." shape ".shared." type " [S], " R##count(c) ";") \
    WARP(BITS, BITS, "wmma.store.d.sync.aligned.col." shape ".shared." type " [S+32], " R##count(c) ", 48;")
#define PRODUCT(factors, sums, form, d_count, a_count, b_count, c_count)                           \
    WARP(factors, sums, "wmma.mma.sync.aligned." form " " R##d_count(d) "," R##a_count(a) "," R##b_count(b) "," R##c_count(c) ";")
#define SHAPE(shape, brain_a, brain_b, byte_a, byte_b)                                             \
    LOAD("a." shape, "f16", 8) LOAD("b." shape, "f16", 8) LOAD("a." shape, "bf16", brain_a) LOAD("b." shape, "bf16", brain_b) \
    LOAD("a." shape, "s8", byte_a) LOAD("b." shape, "u8", byte_b) SUMS(shape, "f16", 4) SUMS(shape, "f32", 8) LOAD("c." shape, "s32", 8) \
    PRODUCT(F16, F32, "row.col." shape ".f32.f32", 8, 8, 8, 8) PRODUCT(F16, F16, "col.row." shape ".f16.f16", 4, 8, 8, 4) \
    PRODUCT(F16, F16, "row.row." shape ".f32.f16", 8, 8, 8, 4) PRODUCT(BF16, F32, "col.col." shape ".f32.bf16.bf16.f32", 8, brain_a, brain_b, 8) \
    PRODUCT(BITS, BITS, "row.row." shape ".s32.s8.s8.s32", 8, byte_a, byte_b, 8) \
    PRODUCT(BITS, LIMITS, "col.col." shape ".s32.u8.u8.s32.satfinite", 8, byte_a, byte_b, 8)
SHAPE("m16n16k16", 4, 4, 2, 2) SHAPE("m32n8k16", 8, 2, 4, 1) SHAPE("m8n32k16", 2, 8, 1, 4)
LOAD("a.m16n16k8", "tf32", 4) LOAD("b.m16n16k8", "tf32", 4) SUMS("m16n16k8", "f32", 8)
PRODUCT(F32, F32, "row.col.m16n16k8.f32.tf32.tf32.f32", 8, 4, 4, 8)

// The strides are in chunks. Swizzles 1, 2 and 3 are of 128, 64 and 32 bytes.
#define DESCRIBE(name, skip, leading, stride, base, swizzle)                                       \
    "add.u64 " #name ", " #name ", " #skip "; mad.wide.u32 " #name ", " #leading ", 0x10000, " #name ";" \
    "shl.b64 X, " #stride ", 32; or.b64 " #name ", " #name ", X; shl.b64 X, " #base ", 49; or.b64 " #name ", " #name ", X;" \
    "shl.b64 X, " #swizzle ", 62; or.b64 " #name ", " #name ", X;"
#define BOTH(...) DESCRIBE(D1, __VA_ARGS__) DESCRIBE(D2, __VA_ARGS__)
#define WGMMA(factors, sums, descriptors, text)                                                    \
    GROUP(factors, sums, descriptors "wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned." text \
                                     "; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;")
#define LAYOUTS(how)                                                                               \
    WGMMA(F16, F32, BOTH(0, 8, 24, 0, 0), "m64n128k16.f32.f16.f16 " R64 ", D1, D2, 1, 1, 1, " how) \
    WGMMA(F16, F32, BOTH(0, 128, 64, 0, 1), "m64n128k16.f32.f16.f16 " R64 ", D1, D2, 1, 1, 1, " how) \
    WGMMA(F16, F32, BOTH(0, 64, 32, 0, 2), "m64n128k16.f32.f16.f16 " R64 ", D1, D2, 1, 1, 1, " how) \
    WGMMA(F16, F32, BOTH(0, 48, 16, 0, 3), "m64n128k16.f32.f16.f16 " R64 ", D1, D2, 1, 1, 1, " how)
LAYOUTS("0, 0") LAYOUTS("1, 1")
#define PLAIN_ROWS BOTH(0, 8, 16, 0, 0)
WGMMA(BF16, F32, BOTH(6, 1, 64, 0, 1), "m64n24k16.f32.bf16.bf16 " R12 ", D1, D2, 1, -1, 1, 0, 0")
WGMMA(BF16, F32, BOTH(24, 1, 64, 0, 1), "m64n24k16.f32.bf16.bf16 " R12 ", D1, D2, 0, 1, -1, 0, 0")
WGMMA(BF16, F32, BOTH(24, 1, 64, 3, 1), "m64n24k16.f32.bf16.bf16 " R12 ", D1, D2, 0, -1, -1, 0, 0")
WGMMA(BF16, F32, BOTH(10, 1, 32, 1, 2), "m64n8k16.f32.bf16.bf16 " R4(d) ", D1, D2, 1, 1, 1, 0, 0")
WGMMA(BF16, F32, BOTH(0, 128, 64, 0, 1), "m64n24k16.f32.bf16.bf16 " R12 ", " R4(a) ", D2, 1, 1, 1, 1")
WGMMA(F16, F16, PLAIN_ROWS, "m64n32k16.f16.f16.f16 " R8(d) ", " R4(a) ", D2, 1, -1, 1, 0")
WGMMA(F32, F32, BOTH(2, 1, 64, 0, 1), "m64n16k8.f32.tf32.tf32 " R8(d) ", D1, D2, 1, 1, 1")
WGMMA(F32, F32, PLAIN_ROWS, "m64n16k8.f32.tf32.tf32 " R8(d) ", " R4(a) ", D2, 1, 1, 1")
WGMMA(E4M3, F32, PLAIN_ROWS, "m64n16k32.f32.e4m3.e4m3 " R8(d) ", D1, D2, 1, 1, 1")
WGMMA(E5M2, F16, PLAIN_ROWS, "m64n16k32.f16.e5m2.e5m2 " R4(d) ", " R4(a) ", D2, 1, 1, -1")
WGMMA(BITS, BITS, BOTH(0, 1, 32, 0, 2), "m64n16k32.s32.s8.u8 " R8(d) ", D1, D2, 1")
WGMMA(BITS, LIMITS, PLAIN_ROWS, "m64n16k32.satfinite.s32.s8.s8 " R8(d) ", " R4(a) ", D2, 1")
