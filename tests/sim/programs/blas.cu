// cuBLAS's products, beside plain loops. Small whole numbers keep every sum exact.
#include <cstdio>
#include <cublas_v2.h>
#include <cuda_bf16.h>

enum { M = 5, N = 3, K = 4, LEADING = 8, STRIDE = 64, BATCH = 2, ALPHA = 2, BETA = -3 };

static int failures;

static void check(bool holds, const char *what)
{
    failures += !holds;
    if (!holds)
        printf("wrong: %s\n", what);
}

static float value_at(int index, int kind)
{
    return (float)((index * (kind + 2)) % 7 - 3);
}

template <typename T> static T *create(int kind)
{
    T *values = nullptr;
    cudaMallocManaged(&values, sizeof(T) * STRIDE * BATCH);
    for (int i = 0; i < STRIDE * BATCH; i++)
        values[i] = (T)value_at(i, kind);
    return values;
}

static int place(int row, int column, bool is_turned)
{
    return is_turned ? row * LEADING + column : column * LEADING + row;
}

static float expected(int index, bool turns_a, bool turns_b, int count)
{
    const int first = index / STRIDE * STRIDE;
    const int row = (index - first) % LEADING, column = (index - first) / LEADING;
    if (row >= M || column >= N || index / STRIDE >= count)
        return value_at(index, 2);
    float sum = 0;
    for (int term = 0; term < K; term++)
        sum += value_at(first + place(row, term, turns_a), 0) *
               value_at(first + place(term, column, turns_b), 1);
    return (float)ALPHA * sum + (float)BETA * value_at(index, 2);
}

template <typename In, typename Out, typename Call>
static void try_product(const char *name, int count, Call call)
{
    for (int turns = 0; turns < 4; turns++) {
        In *a = create<In>(0), *b = create<In>(1);
        Out *c = create<Out>(2);
        const cublasStatus_t status = call(turns & 1 ? CUBLAS_OP_T : CUBLAS_OP_N,
                                           turns & 2 ? CUBLAS_OP_T : CUBLAS_OP_N, a, b, c);
        cudaDeviceSynchronize();
        bool is_right = status == CUBLAS_STATUS_SUCCESS;
        for (int i = 0; i < STRIDE * BATCH; i++)
            is_right &= (float)c[i] == expected(i, turns & 1, turns & 2, count);
        check(is_right, name);
        cudaFree(a);
        cudaFree(b);
        cudaFree(c);
    }
}

static void try_products(cublasHandle_t handle)
{
    const float alpha = ALPHA, beta = BETA;
    const __half half_alpha = alpha, half_beta = beta;
    const int whole_alpha = ALPHA, whole_beta = BETA;
    try_product<float, float>("Sgemm", 1, [&](auto ta, auto tb, auto a, auto b, auto c) {
        return cublasSgemm(handle, ta, tb, M, N, K, &alpha, a, LEADING, b, LEADING, &beta, c,
                           LEADING);
    });
    try_product<__half, __half>("Hgemm", 1, [&](auto ta, auto tb, auto a, auto b, auto c) {
        return cublasHgemm(handle, ta, tb, M, N, K, &half_alpha, a, LEADING, b, LEADING, &half_beta,
                           c, LEADING);
    });
    try_product<float, float>("a batch", BATCH, [&](auto ta, auto tb, auto a, auto b, auto c) {
        return cublasSgemmStridedBatched(handle, ta, tb, M, N, K, &alpha, a, LEADING, STRIDE, b,
                                         LEADING, STRIDE, &beta, c, LEADING, STRIDE, BATCH);
    });
    try_product<__nv_bfloat16, float>("bf16", 1, [&](auto ta, auto tb, auto a, auto b, auto c) {
        return cublasGemmEx(handle, ta, tb, M, N, K, &alpha, a, CUDA_R_16BF, LEADING, b,
                            CUDA_R_16BF, LEADING, &beta, c, CUDA_R_32F, LEADING, CUDA_R_32F,
                            CUBLAS_GEMM_DEFAULT);
    });
    try_product<int8_t, int>("bytes", 1, [&](auto ta, auto tb, auto a, auto b, auto c) {
        return cublasGemmEx(handle, ta, tb, M, N, K, &whole_alpha, a, CUDA_R_8I, LEADING, b,
                            CUDA_R_8I, LEADING, &whole_beta, c, CUDA_R_32I, LEADING,
                            CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT);
    });
    int *any = create<int>(0);
    check(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, &whole_alpha, any, CUDA_R_8I, 7,
                       any, CUDA_R_8I, 7, &whole_beta, any + STRIDE, CUDA_R_32I, LEADING,
                       CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_NOT_SUPPORTED,
          "bytes in odd rows");
    cudaFree(any);
}

static void try_vectors(cublasHandle_t handle)
{
    const float one = 1, zero = 0;
    float *a = create<float>(0), *x = create<float>(1), *y = create<float>(2);
    for (int turns = 0; turns < 2; turns++) {
        cublasSgemv(handle, turns ? CUBLAS_OP_T : CUBLAS_OP_N, M, K, &one, a, LEADING, x, 2, &zero,
                    y, 3);
        cudaDeviceSynchronize();
        for (size_t i = 0; i < (turns ? K : M); i++) {
            float sum = 0;
            for (size_t term = 0; term < (turns ? M : K); term++)
                sum += a[place((int)i, (int)term, turns)] * x[2 * term];
            check(y[3 * i] == sum, "Sgemv");
        }
    }
    check(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &one, a, M - 1, x, K, &zero, y,
                      M) == CUBLAS_STATUS_INVALID_VALUE,
          "a short leading side");
    cudaFree(a);
    cudaFree(x);
    cudaFree(y);
}

// Each half, times a factor, is rounded as the toolkit's own conversion does it.
static void try_rounding(cublasHandle_t handle)
{
    enum { HALVES = 1 << 16 };
    __half *all = nullptr;
    cudaMallocManaged(&all, sizeof *all * (2 * HALVES + 1));
    __half *products = all + HALVES, *factor = products + HALVES;
    const __half one = 1.0F, zero = 0.0F;
    for (int i = 0; i < HALVES; i++)
        all[i] = __half_raw{(unsigned short)i};
    *factor = 1.5F;
    cublasHgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, HALVES, 1, 1, &one, all, HALVES, factor, 1, &zero,
                products, HALVES);
    cudaDeviceSynchronize();
    bool is_right = true;
    for (int i = 0; i < HALVES; i++) {
        const float wanted = (__half)(1.5F * (float)all[i]), got = products[i];
        is_right &= got == wanted || (std::isnan(got) && std::isnan(wanted));
    }
    check(is_right, "rounding");
    cudaFree(all);
}

int main()
{
    cublasHandle_t handle = nullptr;
    cublasCreate(&handle);
    try_products(handle);
    try_vectors(handle);
    try_rounding(handle);
    cublasDestroy(handle);
    return failures > 0;
}
