// Studies a function the first time that one of its sites matters.
#include "sim/check/races/sites.h"

Sites sites_create(const ExecDevice *device)
{
    Sites sites = {.device = device, .facts = g_array_new(false, true, sizeof(SiteFacts))};
    for (size_t i = 0; i < G_N_ELEMENTS(sites.uses); i++)
        sites.uses[i] = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return sites;
}

void sites_clear(Sites *sites)
{
    g_array_unref(sites->facts);
    for (size_t i = 0; i < G_N_ELEMENTS(sites->uses); i++)
        g_hash_table_unref(sites->uses[i]);
}

static const uint8_t *uses_around(const Sites *sites, ExecSiteCode code)
{
    ValueUse of_returned = USE_DATA;
    if (code.call != EXEC_NO_SITE) {
        const ExecSiteCode call = exec_site_code(sites->device, code.call);
        of_returned = uses_of_call(uses_around(sites, call), call.function->body, call.index);
    }
    GHashTable *known = sites->uses[of_returned];
    if (!g_hash_table_contains(known, code.function))
        g_hash_table_insert(known, (void *)code.function, uses_find(code.function, of_returned));
    return g_hash_table_lookup(known, code.function);
}

static bool only_fetches(const PtxBody *body, const PtxInstruction *instruction)
{
    if (instruction->op != PTX_OP_ATOM)
        return instruction->order != PTX_ORDER_WEAK;
    const PtxOperand operand = instruction->sources[1];
    return !(instruction->flags & PTX_FLAG_RESULT_UNUSED) && operand < 0 &&
           g_array_index(body->constants, PtxConstant, ~operand).bits == 0;
}

SiteFacts *sites_study(const Sites *sites, ExecSite site)
{
    SiteFacts *facts = sites_facts(sites, site);
    if (facts->is_studied)
        return facts;
    const ExecSiteCode code = exec_site_code(sites->device, site);
    const PtxInstruction *instruction =
        &g_array_index(code.function->body->unshared, PtxInstruction, code.index);
    facts->is_studied = true;
    facts->is_uncached = (instruction->flags & PTX_FLAG_UNCACHED) != 0;
    facts->use = uses_of_results(uses_around(sites, code), instruction);
    facts->collects = instruction->op != PTX_OP_ST && facts->use == USE_DATA &&
                      only_fetches(code.function->body, instruction);
    return facts;
}
