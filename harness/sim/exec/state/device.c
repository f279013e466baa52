// What lasts from one launch to the next: the device itself, and the homes of its variables.
#include "sim/exec/memory/pages.h"
#include "sim/exec/state/site.h"
#include "sim/exec/state/undefined.h"
#include "sim/ptx/names.h"

#include <string.h>

#define MOST_VARIABLE_BYTES (UINT64_C(2) << 30)

ExecDevice *exec_device_create(PtxProgram *program, ExecMemory *memory)
{
    ExecDevice *const device = g_new0(ExecDevice, 1);
    device->program = program;
    device->memory = memory;
    device->vectors = exec_best_vector_set();
    device->homes = g_hash_table_new(NULL, NULL);
    device->sites = exec_sites_create();
    device->origins = exec_origins_create();
    return device;
}

void exec_device_destroy(ExecDevice *device)
{
    if (!device)
        return;
    exec_origins_destroy(device->origins);
    exec_sites_destroy(device->sites);
    g_hash_table_unref(device->homes);
    g_free(device->shared_places);
    g_free(device);
}

// A new home's variable joins `waiting`, to get its value later: values may point to one another.
static ExecRegion *find_home(ExecDevice *device, const PtxVariable *variable, GPtrArray *waiting)
{
    ExecRegion *region = g_hash_table_lookup(device->homes, variable);
    if (region || variable->space == PTX_SPACE_SHARED ||
        device->variable_bytes + variable->size > MOST_VARIABLE_BYTES)
        return region;
    region = exec_memory_allocate(device->memory, ptx_variable_source_name(variable->symbol.name),
                                  variable->size);
    if (!region)
        return NULL;
    exec_pages_destroy(region->states, region->size);
    region->states = exec_pages_create(region->room, region->size, EXEC_BYTE_DEFINED);
    if (!region->states) {
        exec_memory_free(device->memory, region);
        return NULL;
    }
    region->space = variable->space;
    region->kind = EXEC_REGION_VARIABLE;
    device->variable_bytes += variable->size;
    g_hash_table_insert(device->homes, (void *)variable, region);
    g_ptr_array_add(waiting, (void *)variable);
    return region;
}

static uint64_t address_of(ExecDevice *device, const PtxSymbol *symbol, GPtrArray *waiting)
{
    if (!symbol)
        return 0;
    if (symbol->is_function)
        return ptx_function_address(symbol);
    const ExecRegion *const home = find_home(device, (const PtxVariable *)symbol, waiting);
    return home ? home->base : 0;
}

static void write_initial_values(ExecDevice *device, GPtrArray *waiting)
{
    for (guint next = 0; next < waiting->len; next++) {
        const PtxVariable *const variable = g_ptr_array_index(waiting, next);
        const ExecRegion *const home = g_hash_table_lookup(device->homes, variable);
        if (variable->initial)
            memcpy(home->bytes, variable->initial->data, variable->initial->len);
        for (guint i = 0; variable->relocations && i < variable->relocations->len; i++) {
            const PtxRelocation *const use =
                &g_array_index(variable->relocations, PtxRelocation, i);
            const PtxSymbol *const symbol =
                ptx_program_resolve(device->program, variable->symbol.module, use->name);
            const uint64_t bits = (address_of(device, symbol, waiting) + use->addend) >> use->shift;
            memcpy(home->bytes + use->offset, &bits, use->size);
        }
    }
}

ExecRegion *exec_device_variable(ExecDevice *device, const PtxVariable *variable)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    ExecRegion *const home = find_home(device, variable, waiting);
    write_initial_values(device, waiting);
    return home;
}

bool exec_device_place_variable(ExecDevice *device, const PtxVariable *variable, ExecRegion *region)
{
    if (g_hash_table_contains(device->homes, variable) || region->size < variable->size)
        return false;
    region->kind = EXEC_REGION_VARIABLE;
    region->name = ptx_variable_source_name(variable->symbol.name);
    g_hash_table_insert(device->homes, (void *)variable, region);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_add(waiting, (void *)variable);
    write_initial_values(device, waiting);
    return true;
}
