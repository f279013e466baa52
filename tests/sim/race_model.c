// Each rule is written out here again, apart from the checker's tables.
#include "race_model.h"

void race_model_clear(RaceModel *model)
{
    for (size_t region = 0; region < MODEL_REGIONS; region++)
        for (size_t i = 0; i < G_N_ELEMENTS(model->accesses[region]); i++)
            g_clear_pointer(&model->accesses[region][i], g_array_unref);
}

static void join(ModelClock *clock, const ModelClock *other)
{
    for (size_t i = 0; i < G_N_ELEMENTS(clock->before); i++)
        clock->before[i] = MAX(clock->before[i], other->before[i]);
}

static uint32_t entry_of_flag(ModelAccess access)
{
    return MODEL_THREADS + access.region * MODEL_FLAGS + access.flag;
}

static bool is_in_past(const ModelClock *clock, ModelAccess earlier, Role later)
{
    const bool may_be_lost_update =
        earlier.role == ROLE_VOLATILE_WRITE && later == earlier.role && !earlier.follows_a_fence;
    return earlier.number < clock->before[earlier.thread] ||
           (role_is_strong(earlier.role) && role_writes(earlier.role) && !may_be_lost_update &&
            earlier.number < clock->before[entry_of_flag(earlier)]);
}

static bool is_data(Role role)
{
    return !role_is_strong(role) || role == ROLE_VOLATILE_DATA;
}

static bool overwrites(Role role, Role other)
{
    return role == ROLE_VOLATILE_WRITE && (other == role || other == ROLE_BLIND_ATOMIC);
}

static bool conflict(ModelAccess a, ModelAccess b)
{
    return a.thread != b.thread && a.offset < b.offset + b.size && b.offset < a.offset + a.size &&
           (role_writes(a.role) || role_writes(b.role)) &&
           (is_data(a.role) || is_data(b.role) || overwrites(a.role, b.role) ||
            overwrites(b.role, a.role));
}

uint32_t race_model_rivals(const RaceModel *model, ModelAccess access)
{
    const GArray *others = model->accesses[access.region][access.offset / 16];
    const ModelThread *thread = &model->threads[access.thread];
    uint32_t count = 0;
    for (guint i = 0; others && i < others->len; i++) {
        const ModelAccess other = g_array_index(others, ModelAccess, i);
        count +=
            conflict(other, access) && !is_in_past(&thread->known, other, access.role) &&
            !(role_is_strong(access.role) && is_in_past(&thread->unfenced, other, access.role));
    }
    return count;
}

void race_model_access(RaceModel *model, ModelAccess access)
{
    GArray **others = &model->accesses[access.region][access.offset / 16];
    if (!*others)
        *others = g_array_new(false, false, sizeof access);
    access.number = model->count++;
    access.follows_a_fence = model->threads[access.thread].has_fenced;
    g_array_append_val(*others, access);

    ModelThread *thread = &model->threads[access.thread];
    ModelClock *released = &model->released[access.region][access.flag];
    if (access.role == ROLE_POLL || access.role == ROLE_CHECKED_ATOMIC) {
        thread->known.before[entry_of_flag(access)] = model->count;
        join(&thread->unfenced, released);
    }
    if (access.role == ROLE_VOLATILE_WRITE)
        *released = (ModelClock){0};
    if (role_is_strong(access.role) && role_writes(access.role))
        join(released, &thread->fenced);
}

void race_model_fence(RaceModel *model, uint32_t thread)
{
    ModelThread *self = &model->threads[thread];
    join(&self->known, &self->unfenced);
    self->known.before[thread] = model->count;
    self->fenced = self->known;
    self->has_fenced = true;
}

void race_model_meet(RaceModel *model, uint32_t block, uint64_t members, bool is_block_barrier)
{
    ModelThread pooled = {0};
    const uint32_t first = block * MODEL_BLOCK_THREADS;
    for (uint32_t i = 0; i < MODEL_BLOCK_THREADS; i++) {
        if (!(members >> i & 1))
            continue;
        join(&pooled.known, &model->threads[first + i].known);
        join(&pooled.unfenced, &model->threads[first + i].unfenced);
        join(&pooled.fenced, &model->threads[first + i].fenced);
        pooled.has_fenced |= model->threads[first + i].has_fenced;
        pooled.known.before[first + i] = model->count;
    }
    if (is_block_barrier)
        join(&pooled.known, &pooled.unfenced);
    for (uint32_t i = 0; i < MODEL_BLOCK_THREADS; i++)
        if (members >> i & 1)
            model->threads[first + i] = pooled;
}

bool race_model_touches(const RaceModel *model, uint32_t offset, AccessClass class)
{
    const GArray *accesses = model->accesses[0][offset / 16];
    for (guint i = 0; accesses && i < accesses->len; i++) {
        const ModelAccess access = g_array_index(accesses, ModelAccess, i);
        if (role_class(access.role) == class && offset - access.offset < access.size)
            return true;
    }
    return false;
}
