// The steps of a simulated run, as the grader takes them.
#include "simulation.h"

#include "grade/run/sim_card.h"

#include <unistd.h>

Build *simulation_build(const char *name, bool also_unoptimised)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Workspace) workspace = workspace_open(WORKBOOK_PROGRAM, &error);
    if (!workspace)
        fail_msg("%s", error->message);
    g_autofree char *path = g_build_filename(SIM_TESTS_DIR, name, NULL);
    g_autofree char *base = g_path_get_basename(name);
    g_autoptr(Result) result = result_create(NULL, NULL, "sim", 0);
    result_add_source(result, base, path, "");

    const BuildSpec spec = {.workspace = workspace,
                            .card = *card_default(),
                            .optimised = true,
                            .unoptimised = also_unoptimised,
                            .sources = result->sources,
                            .in_place = true,
                            .seconds = 600};
    Build *build = build_create(&spec, result->findings, &error);
    if (!build)
        fail_msg("%s does not build: %s", name,
                 error ? error->message : "try `workbook sim` on it");
    return build;
}

Simulation simulation_create(const Build *build, bool unoptimised, bool shapes_only)
{
    const SimCardOptions options = {.memory_bytes = 1 << 30,
                                    .multiprocessors = 2,
                                    .depth = shapes_only ? SIM_DEPTH_SHAPES : SIM_DEPTH_CHECKED};
    SimCard *card = simulated_card_create(build, options, unoptimised);
    sim_card_begin_call(card, TEST_BUDGET);
    return (Simulation){.card = card};
}

void simulation_start(Simulation *simulation, const Build *build, const char *arguments)
{
    g_auto(GStrv) words = g_strsplit(arguments, " ", -1);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, build->program);
    g_strv_builder_addv(command, (const char **)words);
    g_auto(GStrv) argv = g_strv_builder_end(command);

    const int link_fd = sim_card_open_link(simulation->card);
    assert_true(link_fd >= 0);
    const ProcessSpec spec = {.argv = (const char *const *)argv,
                              .task = TASK_RUN_SIMULATED,
                              .fds = &link_fd,
                              .fd_count = 1};
    simulation->process = process_start(&spec, NULL);
    close(link_fd);
    assert_non_null(simulation->process);
}

void simulation_serve(Simulation *simulation, bool until_output)
{
    patience_renew(&simulation->patience, TEST_PATIENCE_MS);
    do {
        const int output = process_output_fd(simulation->process);
        simulation->status =
            sim_card_serve(simulation->card, &output, output >= 0, &simulation->patience);
        if (simulation->status == SIM_SERVE_WOKEN)
            process_collect_output(simulation->process);
    } while (simulation->status == SIM_SERVE_WOKEN && !until_output);
}

void simulation_finish(Simulation *simulation)
{
    const bool has_ended = simulation->status == SIM_SERVE_HUNG_UP;
    simulation->end = process_finish(simulation->process, has_ended ? TEST_PATIENCE_MS : 0);
    simulation->process = NULL;
}

void simulation_clear(Simulation *simulation)
{
    if (simulation->process)
        simulation_finish(simulation);
    sim_card_destroy(simulation->card);
    g_free(simulation->end.output);
}

void simulation_complete(Simulation *simulation, const Build *build, const char *arguments)
{
    simulation_start(simulation, build, arguments);
    simulation_serve(simulation, false);
    simulation_finish(simulation);
    sim_card_end_call(simulation->card, simulation->end.exit_code == 0);
}

Simulation simulation_run(const Build *build, bool unoptimised, const char *arguments)
{
    Simulation simulation = simulation_create(build, unoptimised, false);
    simulation_complete(&simulation, build, arguments);
    return simulation;
}

char *finding_label(const SimFinding *finding)
{
    static const char *const kinds[] = {
        [SIM_OUT_OF_BOUNDS] = "out-of-bounds",
        [SIM_MISALIGNED] = "misaligned",
        [SIM_RACE] = "race",
        [SIM_BARRIER_DIVERGENCE] = "barrier-divergence",
        [SIM_UNINITIALIZED] = "uninitialized",
        [SIM_LAUNCH_ERROR] = "launch-error",
        [SIM_API_ERROR] = "api-error",
        [SIM_LEAK] = "leak",
        [SIM_INPUT_MODIFIED] = "input-modified",
        [SIM_CRASH] = "crash",
        [SIM_TIMEOUT] = "timeout",
        [SIM_UNSUPPORTED] = "unsupported",
    };
    return g_strjoin("/", kinds[finding->kind], finding->variety, NULL);
}

void print_findings(const SimCard *card)
{
    size_t count;
    const SimFinding *findings = sim_card_findings(card, &count);
    for (size_t i = 0; i < count; i++) {
        const SimFinding *finding = &findings[i];
        g_autofree char *label = finding_label(finding);
        print_message("  %s%s: %s. %s\n", label, finding->is_note ? " (note)" : "",
                      finding->headline, finding->detail);
        for (size_t j = 0; j < finding->site_count; j++)
            print_message("    line %u: %s\n", finding->sites[j].where.line,
                          finding->sites[j].action);
    }
}
