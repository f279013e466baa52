// Ties the host's addresses of kernels and variables to their names in the PTX.
#include "sim/card/runtime/symbols.h"

#include "sim/card/memory/allocations.h"
#include "sim/model/cards.h"
#include "sim/model/resources.h"

enum { MAX_REGISTERED = 1 << 14 };

static void registered_destroy(void *data)
{
    Registered *registered = data;
    g_free(registered->module);
    g_free(registered->name);
    g_free(registered);
}

Symbols *symbols_create(const char *const *library_folders)
{
    Symbols *symbols = g_new(Symbols, 1);
    *symbols = (Symbols){.program = ptx_program_create(library_folders),
                         .resources = g_string_new(NULL),
                         .kernels = g_hash_table_new_full(NULL, NULL, NULL, registered_destroy),
                         .variables = g_hash_table_new_full(NULL, NULL, NULL, registered_destroy)};
    return symbols;
}

void symbols_destroy(Symbols *symbols)
{
    ptx_program_destroy(symbols->program);
    g_string_free(symbols->resources, true);
    g_hash_table_unref(symbols->kernels);
    g_hash_table_unref(symbols->variables);
    g_free(symbols);
}

static cudaError_t add_to_registry(Call *call, GHashTable *registry, uint64_t host_address)
{
    if (g_hash_table_size(registry) >= MAX_REGISTERED)
        return call_unsupported(call, "more than %d kernels or variables", MAX_REGISTERED);
    Registered *registered = g_new(Registered, 1);
    *registered = (Registered){.module = g_strdup(call->module),
                               .name = g_strdup(call->symbol),
                               .most_dynamic_shared = -1};
    g_hash_table_insert(registry, (void *)host_address, registered);
    return cudaSuccess;
}

static cudaError_t register_kernel(Call *call)
{
    return add_to_registry(call, call->card->symbols->kernels, call->arguments[0]);
}

static cudaError_t register_variable(Call *call)
{
    return add_to_registry(call, call->card->symbols->variables, call->arguments[0]);
}

static cudaError_t report_missing(Call *call, const char *name)
{
    const char *problem = call->card->symbols->module_problem;
    return problem ? call_unsupported(call, "this PTX: %s", problem)
                   : call_unsupported(call, "`%.200s`, for which it was given no PTX", name);
}

// The argument is where the host keeps its pointer to the variable.
static cudaError_t register_managed_variable(Call *call)
{
    SimCard *card = call->card;
    const PtxVariable *variable =
        ptx_program_find_variable(card->symbols->program, call->module, call->symbol);
    if (!variable)
        return report_missing(call, call->symbol);
    Allocation *home = allocation_create(card->allocations, PLACE_MANAGED, OWNER_VARIABLE, 0,
                                         ptx_variable_size(variable));
    // Each file that declares it registers it, and the first gives it its home.
    if (home && !exec_device_place_variable(card->checks.device, variable, home->region))
        allocation_free(home, call->where);
    ExecRegion *region = home ? exec_device_variable(card->checks.device, variable) : NULL;
    if (!region)
        return call_unsupported(call, "a managed variable as large as `%.200s`", call->symbol);
    if (!region->name)
        region->name = g_intern_string(call->symbol);
    add_to_registry(call, card->symbols->variables, region->base);
    return call_give_word(call, call->arguments[0], region->base);
}

Registered *call_kernel(Call *call, uint64_t host_address, cudaError_t *status)
{
    Registered *registered =
        g_hash_table_lookup(call->card->symbols->kernels, (void *)host_address);
    if (!registered) {
        *status = call_fail(call, cudaErrorInvalidResourceHandle, "the function is not a kernel");
        return NULL;
    }
    if (!registered->kernel) {
        const Symbols *symbols = call->card->symbols;
        registered->kernel =
            ptx_program_find_kernel(symbols->program, registered->module, registered->name);
        registered->resources = resources_find(symbols->resources->str, registered->name);
        if (registered->kernel)
            memcpy(registered->required_cluster, registered->kernel->required_cluster,
                   sizeof registered->required_cluster);
    }
    *status = registered->kernel ? cudaSuccess : report_missing(call, registered->name);
    return registered->kernel ? registered : NULL;
}

uint64_t most_dynamic_shared(const Registered *registered)
{
    if (registered->most_dynamic_shared >= 0)
        return (uint64_t)registered->most_dynamic_shared;
    return CARD_SHARED_BYTES -
           MIN(registered->kernel->static_shared_bytes, (uint64_t)CARD_SHARED_BYTES);
}

Allocation *call_symbol(Call *call, uint64_t host_address, cudaError_t *status)
{
    SimCard *card = call->card;
    const Registered *registered =
        g_hash_table_lookup(card->symbols->variables, (void *)host_address);
    if (!registered) {
        *status = call_fail(call, cudaErrorInvalidSymbol,
                            "the symbol is not a __device__ or __constant__ variable; it must be "
                            "the variable itself, not its address or its name in quotes");
        return NULL;
    }
    const PtxVariable *variable =
        ptx_program_find_variable(card->symbols->program, registered->module, registered->name);
    ExecRegion *region = variable ? exec_device_variable(card->checks.device, variable) : NULL;
    *status = region ? cudaSuccess : report_missing(call, registered->name);
    return region ? allocation_of(card->allocations, region) : NULL;
}

static cudaError_t get_symbol_address(Call *call)
{
    cudaError_t status;
    const Allocation *symbol = call_symbol(call, call->arguments[1], &status);
    return symbol ? call_give_word(call, call->arguments[0], symbol->region->base) : status;
}

static cudaError_t get_symbol_size(Call *call)
{
    cudaError_t status;
    const Allocation *symbol = call_symbol(call, call->arguments[1], &status);
    return symbol ? call_give_word(call, call->arguments[0], symbol->region->size) : status;
}

const Entry symbol_entries[] = {
    {"__cudaRegisterFunction", register_kernel, ENTRY_ONE_WAY},
    {"__cudaRegisterVar", register_variable, ENTRY_ONE_WAY},
    {"__cudaRegisterManagedVar", register_managed_variable, ENTRY_QUERY},
    {"cudaGetSymbolAddress", get_symbol_address, ENTRY_WORK},
    {"cudaGetSymbolSize", get_symbol_size, ENTRY_WORK},
    {0},
};
