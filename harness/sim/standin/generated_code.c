// Registration before main, and the two halves of a <<<>>>.
#include "sim/standin/generated_code.h"

#include "sim/standin/forward.h"

// A module's handle is its id. An object built without -rdc does not tell its id.
static char unknown_module[sizeof(void *)];

void workbook_standin_register_linked_binary(void (*register_all)(void **), void *binary,
                                             void *module_id, void (*keep)(void *))
{
    (void)binary;
    (void)keep;
    register_all(module_id);
}

void **__cudaRegisterFatBinary(void *binary)
{
    (void)binary;
    return (void *)unknown_module;
}

void __cudaRegisterFatBinaryEnd(void **module)
{
    (void)module;
}

void __cudaUnregisterFatBinary(void **module)
{
    (void)module;
}

char __cudaInitModule(void **module)
{
    (void)module;
    return 1; // managed variables were given their homes as they were registered
}

void __cudaRegisterFunction(void **module, const char *host, const char *device, const char *name)
{
    (void)device;
    workbook_standin_register(__func__, host, (const char *)module, name, false);
}

void __cudaRegisterVar(void **module, const char *host, const char *device, const char *name)
{
    (void)device;
    workbook_standin_register(__func__, host, (const char *)module, name, false);
}

void __cudaRegisterManagedVar(void **module, void **host, const char *device, const char *name)
{
    (void)device;
    workbook_standin_register(__func__, host, (const char *)module, name, true);
}

typedef struct {
    dim3 grid;
    dim3 block;
    size_t shared_bytes;
    cudaStream_t stream;
    LinkTrace callers; // taken here: by the time of the launch they lead to the kernel's definition
} Configuration;

// A launch's arguments are evaluated after its push, and may launch kernels themselves.
enum { MAX_NESTED_LAUNCHES = 16 };
static _Thread_local Configuration pushed[MAX_NESTED_LAUNCHES];
static _Thread_local size_t push_count;
static _Thread_local const LinkTrace *launch_site;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream)
{
    // A ring, since an argument that throws leaves its push behind.
    Configuration *top = &pushed[push_count++ % MAX_NESTED_LAUNCHES];
    *top = (Configuration){
        .grid = grid, .block = block, .shared_bytes = shared_bytes, .stream = stream};
    workbook_standin_trace(&top->callers);
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                       cudaStream_t *stream)
{
    if (push_count == 0)
        return FORWARD(0);
    const Configuration *top = &pushed[--push_count % MAX_NESTED_LAUNCHES];
    *grid = top->grid;
    *block = top->block;
    *shared_bytes = top->shared_bytes;
    *stream = top->stream;
    launch_site = &top->callers;
    return cudaSuccess;
}

const LinkTrace *workbook_standin_take_launch_site(void)
{
    const LinkTrace *site = launch_site;
    launch_site = NULL;
    return site;
}

cudaError_t __cudaGetKernel(const void **kernel, const void *host)
{
    *kernel = host;
    return cudaSuccess;
}
