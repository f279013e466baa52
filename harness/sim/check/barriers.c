// Words the barriers, shuffles and votes at which threads failed to meet.
#include "sim/check/barriers.h"

#include "sim/check/deadlock.h"

static void word_divergence(SimFinding *finding, const ExecDivergence *divergence,
                            const char *kernel)
{
    const Phrase block = phrase_index(divergence->first.block->index);
    switch (divergence->kind) {
    case EXEC_DIVERGENT_BARRIERS:
        finding_headline(finding, "threads wait at different barriers in `%s`", kernel);
        finding_detail(finding, "the threads of block %s do not all reach the same __syncthreads.",
                       block.text);
        break;
    case EXEC_DIVERGENT_WARP_SYNC:
        finding_headline(finding, "a warp operation waits for lanes that never come in `%s`",
                         kernel);
        finding_detail(
            finding, "the mask is 0x%08x, but in warp %u of block %s only lanes 0x%08x take part.",
            divergence->mask, divergence->first.warp, block.text, divergence->first.lanes);
        break;
    case EXEC_DIVERGENT_MASK:
        finding_headline(finding, "a lane is missing from its own mask in `%s`", kernel);
        finding_detail(finding, "the mask is 0x%08x, which leaves out the calling lanes 0x%08x.",
                       divergence->mask, divergence->first.lanes & ~divergence->mask);
        break;
    case EXEC_DIVERGENT_MASKS_DIFFER:
        finding_headline(finding, "lanes of one warp operation give different masks in `%s`",
                         kernel);
        finding_detail(finding,
                       "lane %u gives 0x%08x, which names lane %u, but that gives another.",
                       lowest_lane(divergence->first.lanes), divergence->mask,
                       lowest_lane(divergence->second.lanes));
        break;
    case EXEC_DIVERGENT_WARP:
        finding_headline(finding, "only a part of a warp comes to a warp-wide instruction in `%s`",
                         kernel);
        finding_detail(finding,
                       "it takes all 32 lanes, but in warp %u of block %s only lanes 0x%08x come. "
                       "The others %s.",
                       divergence->first.warp, block.text, divergence->first.lanes,
                       divergence->second.lanes ? "wait elsewhere"
                                                : "have exited, or do not exist");
        break;
    default:
        finding_headline(finding, "threads give one matrix instruction different operands in `%s`",
                         kernel);
        finding_detail(finding, "they work on one matrix together, so its address, stride or "
                                "descriptor must be the same for all.");
    }
}

static const char *variety_of(ExecDivergenceKind kind)
{
    if (kind == EXEC_DIVERGENT_BARRIERS)
        return NULL;
    return kind == EXEC_DIVERGENT_WARP || kind == EXEC_DIVERGENT_OPERANDS ? "warp-wide" : "mask";
}

static void on_divergence(void *context, const ExecDivergence *divergence)
{
    Watch *watch = context;
    if (divergence->kind == EXEC_DIVERGENT_DEADLOCK || divergence->kind == EXEC_DIVERGENT_SURPLUS) {
        deadlock_report(watch, divergence);
        return;
    }
    const bool has_second = divergence->kind != EXEC_DIVERGENT_MASK && divergence->second.lanes;
    FindingKey key = {.kind = SIM_BARRIER_DIVERGENCE,
                      .variety = variety_of(divergence->kind),
                      .where = watch_where(watch, divergence->first.site)};
    if (has_second)
        key.other = watch_where(watch, divergence->second.site);
    SimFinding *finding = log_add(watch->checks->log, key);
    if (!finding)
        return;

    word_divergence(finding, divergence, watch->record->kernel);
    const char *verb = has_second && divergence->kind != EXEC_DIVERGENT_OPERANDS ? "waits" : "is";
    watch_add_site(watch, finding, divergence->first.site,
                   phrase("%s %s here", watch_lowest_thread(watch, &divergence->first).text, verb));
    if (has_second)
        watch_add_site(
            watch, finding, divergence->second.site,
            phrase("%s %s here", watch_lowest_thread(watch, &divergence->second).text, verb));
}

ExecObserver barriers_observer(Watch *watch)
{
    return (ExecObserver){.context = watch, .divergence = on_divergence};
}
