// Tests the drivers' timers, and that they stay away from the simulator's clock.
#include "host_runtime.h"
#include "sim/card.h"
#include "timing.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

typedef struct {
    int runs;
    int failing_run; // counted from 1; 0 for none
    double least_ms;
} Job;

static cudaError_t run_job(void *context)
{
    Job *job = context;
    const double start = now_ms();
    while (now_ms() - start < job->least_ms)
        continue;
    return ++job->runs == job->failing_run ? cudaErrorLaunchFailure : cudaSuccess;
}

static int use_a_card(void **state)
{
    (void)state;
    host_runtime = (HostRuntime){.device_name = "NVIDIA T4"};
    return 0;
}

static void the_simulator_is_known_by_its_name(void **state)
{
    (void)state;
    assert_false(gpu_is_simulated());
    host_runtime.device_name = SIM_DEVICE_NAME " (sm_75)";
    assert_true(gpu_is_simulated());
    host_runtime.device_name = NULL;
    assert_false(gpu_is_simulated());
    assert_int_equal(print_device(), cudaErrorNoDevice);
}

static void every_gpu_run_is_waited_for(void **state)
{
    (void)state;
    Job job = {.least_ms = 1};
    double ms = 0;
    assert_int_equal(time_on_gpu(run_job, &job, &ms), cudaSuccess);
    assert_true(ms >= 1);
    assert_true(job.runs > 3);
    assert_int_equal(host_runtime.synchronisations, job.runs);
}

static void cpu_work_leaves_the_device_alone(void **state)
{
    (void)state;
    Job job = {0};
    double ms = -1;
    assert_int_equal(time_on_cpu(run_job, &job, &ms), cudaSuccess);
    assert_true(ms >= 0);
    assert_int_equal(host_runtime.synchronisations, 0);
}

static void the_first_error_ends_the_timing(void **state)
{
    (void)state;
    Job job = {.failing_run = 3};
    double ms = -1;
    assert_int_equal(time_on_gpu(run_job, &job, &ms), cudaErrorLaunchFailure);
    assert_int_equal(job.runs, 3);
    assert_true(ms < 0);
}

static void bandwidth_is_measured_only_on_a_card(void **state)
{
    (void)state;
    Job on_card = {0};
    assert_int_equal(print_bandwidth("job", run_job, &on_card, 4096), cudaSuccess);
    assert_true(on_card.runs > 0);
    assert_int_equal(host_runtime.live_allocations, 0);

    host_runtime.device_name = SIM_DEVICE_NAME;
    Job simulated = {0};
    assert_int_equal(print_bandwidth("job", run_job, &simulated, 4096), cudaSuccess);
    assert_int_equal(simulated.runs, 0);
}

static void a_megabyte_a_millisecond_is_a_gigabyte_a_second(void **state)
{
    (void)state;
    assert_true(gigabytes_per_second(6e6, 2) == 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_simulator_is_known_by_its_name, use_a_card),
        cmocka_unit_test_setup(every_gpu_run_is_waited_for, use_a_card),
        cmocka_unit_test_setup(cpu_work_leaves_the_device_alone, use_a_card),
        cmocka_unit_test_setup(the_first_error_ends_the_timing, use_a_card),
        cmocka_unit_test_setup(bandwidth_is_measured_only_on_a_card, use_a_card),
        cmocka_unit_test(a_megabyte_a_millisecond_is_a_gigabyte_a_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
