// Missing waits between streams, and between a stream and the host.
#include "cases.cuh"

enum { COUNT = 4096, BYTES = COUNT * sizeof(int) };

__global__ void add_one(int *values, int stride)
{
    values[(size_t)GID * stride] += 1;
}

struct Rig {
    Ints device{COUNT};
    int *pinned;
    cudaStream_t a, b;
    cudaEvent_t event;
    explicit Rig(unsigned flags = cudaStreamDefault)
    {
        cudaMallocHost(&pinned, BYTES);
        memset(pinned, 0, BYTES);
        cudaStreamCreateWithFlags(&a, flags);
        cudaStreamCreateWithFlags(&b, flags);
        cudaEventCreate(&event);
        cudaDeviceSynchronize();
    }
    ~Rig()
    {
        cudaFreeHost(pinned);
        cudaStreamDestroy(a);
        cudaStreamDestroy(b);
        cudaEventDestroy(event);
    }
    void work(cudaStream_t stream)
    {
        // FAULT race/stream: no_wait event_recorded_too_early non_blocking_and_default
        // FAULT race/stream: per_thread_and_other wait_before_record pageable_copy_not_landed
        // FAULT race/stream: fill_not_done device_copy_not_done event_recorded_again
        add_one<<<COUNT / 256, 256, 0, stream>>>(device.d, 1);
    }
    void download(cudaStream_t stream, int first = 0, int count = COUNT)
    {
        // FAULT race/stream: no_wait host_reads_early host_waits_before_record
        cudaMemcpyAsync(pinned + first, device.d + first, count * sizeof(int),
                        cudaMemcpyDeviceToHost, stream);
    }
};

CASE(no_wait)
{
    Rig rig;
    rig.work(rig.a);
    rig.download(rig.b);
}

CASE(event_wait)
{
    Rig rig;
    rig.work(rig.a);
    cudaEventRecord(rig.event, rig.a);
    cudaStreamWaitEvent(rig.b, rig.event);
    rig.download(rig.b);
    cudaStreamSynchronize(rig.b);
    CHECK(rig.pinned[COUNT - 1] == 1);
}

CASE(event_recorded_too_early) // SAYS only what came before its event's record
{
    Rig rig;
    cudaEventRecord(rig.event, rig.a);
    rig.work(rig.a);
    cudaStreamWaitEvent(rig.b, rig.event);
    rig.download(rig.b);
}

CASE(wait_before_record) // SAYS had not been recorded yet
{
    Rig rig;
    rig.work(rig.a);
    cudaStreamWaitEvent(rig.b, rig.event);
    cudaEventRecord(rig.event, rig.a);
    rig.download(rig.b);
}

CASE(host_waits_before_record) // SAYS had not been recorded yet
{
    Rig rig;
    rig.download(rig.a);
    cudaEventSynchronize(rig.event);
    // FAULT race/stream: host_waits_before_record
    printf("%d\n", rig.pinned[0]);
}

CASE(event_recorded_again)
{
    Rig rig;
    rig.work(rig.a);
    cudaEventRecord(rig.event, rig.a);
    cudaEventRecord(rig.event, rig.b);
    cudaStreamWaitEvent(rig.b, rig.event);
    rig.download(rig.b);
}

static void upload_and_work(Rig &rig, const int *values)
{
    // FAULT race/stream: pageable_copy_not_landed
    cudaMemcpy(rig.device.d, values, BYTES, cudaMemcpyHostToDevice);
    rig.work(rig.a);
    cudaStreamSynchronize(rig.a);
}

static const int pageable[COUNT] = {1};

CASE(pageable_copy_not_landed) // SAYS before its bytes have landed
{
    Rig rig(cudaStreamNonBlocking);
    upload_and_work(rig, pageable);
}

CASE(pageable_copy_and_blocking_stream)
{
    Rig rig;
    upload_and_work(rig, pageable);
    CHECK(rig.device[0] == 2);
}

CASE(pinned_copy_has_landed)
{
    Rig rig(cudaStreamNonBlocking);
    upload_and_work(rig, rig.pinned);
    CHECK(rig.device[0] == 1);
}

CASE(pageable_copy_waits_for_earlier_work)
{
    Rig rig;
    rig.download(rig.a);
    cudaMemcpy(rig.device.d, pageable, BYTES, cudaMemcpyHostToDevice);
    CHECK(rig.pinned[0] == 0);
}

CASE(fill_not_done) // SAYS fill of device memory returns before
{
    Rig rig(cudaStreamNonBlocking);
    // FAULT race/stream: fill_not_done
    cudaMemset(rig.device.d, 1, BYTES);
    rig.work(rig.a);
}

CASE(device_copy_not_done) // SAYS within the device returns before
{
    Rig rig(cudaStreamNonBlocking);
    // FAULT race/stream: device_copy_not_done
    cudaMemcpy(rig.device.d, rig.device.d + 8, 32, cudaMemcpyDeviceToDevice);
    rig.work(rig.a);
}

CASE(through_the_default_stream)
{
    Rig rig;
    rig.work(rig.a);
    rig.work(0);
    rig.work(rig.b);
    CHECK(rig.device[0] == 3);
}

CASE(non_blocking_and_default) // SAYS do not wait for each other
{
    Rig rig(cudaStreamNonBlocking);
    rig.work(rig.a);
    rig.download(0);
}

CASE(per_thread_and_other)
{
    Rig rig;
    rig.work(cudaStreamPerThread);
    rig.download(rig.a);
}

CASE(interleaved_elements)
{
    Rig rig;
    add_one<<<4, 256, 0, rig.a>>>(rig.device.d, 2);
    add_one<<<4, 256, 0, rig.b>>>(rig.device.d + 1, 2);
    CHECK(rig.device[1] == 1);
}

CASE(host_reads_early)
{
    Rig rig;
    rig.download(rig.a);
    cudaStreamSynchronize(rig.b);
    // FAULT race/stream: host_reads_early
    printf("%d\n", rig.pinned[9]);
}

CASE(host_reads_the_finished_part)
{
    Rig rig;
    rig.work(0);
    rig.download(rig.a, 0, 1500);
    rig.download(rig.b, 1500, COUNT - 1500);
    cudaStreamSynchronize(rig.a);
    FILE *file = tmpfile();
    CHECK(file != nullptr);
    setvbuf(file, nullptr, _IONBF, 0);
    CHECK(fwrite(rig.pinned, sizeof(int), 1500, file) == 1500);
    fclose(file);
    CHECK(rig.pinned[1499] == 1);
}

static void upload(Rig &rig)
{
    // FAULT race/stream: host_refills_early
    cudaMemcpyAsync(rig.device.d, rig.pinned, BYTES, cudaMemcpyHostToDevice, rig.a);
}

CASE(host_refills_early)
{
    Rig rig;
    upload(rig);
    // FAULT race/stream: host_refills_early
    memset(rig.pinned, 1, BYTES);
}

// Two small staging buffers share a page. The second is on its way as the host fills the first.
static void fill_staging(int count)
{
    Rig rig;
    // FAULT race/stream: host_fills_into_busy_half
    cudaMemcpyAsync(rig.device.d, rig.pinned + 64, 256, cudaMemcpyHostToDevice, rig.a);
    // FAULT race/stream: host_fills_into_busy_half
    memset(rig.pinned, 1, count * sizeof(int));
    cudaStreamSynchronize(rig.a);
}

CASE(host_fills_free_half)
{
    fill_staging(64);
}

CASE(host_fills_into_busy_half)
{
    fill_staging(65);
}

CASE(host_reads_an_uploads_source)
{
    Rig rig;
    upload(rig);
    CHECK(rig.pinned[5] == 0);
    cudaEventRecord(rig.event, rig.a);
    cudaEventSynchronize(rig.event);
    rig.pinned[5] = 1;
}

CASE(pageable_memory_is_safe_at_once)
{
    Rig rig;
    int value = 5;
    cudaMemcpyAsync(rig.device.d, &value, sizeof value, cudaMemcpyHostToDevice, rig.a);
    value = 6;
    cudaMemcpyAsync(&value, rig.device.d, sizeof value, cudaMemcpyDeviceToHost, rig.a);
    CHECK(value == 5);
}

CASE(polling)
{
    Rig rig;
    rig.download(rig.a);
    while (cudaStreamQuery(rig.a) == cudaErrorNotReady) {
    }
    CHECK(rig.pinned[0] == 0 && cudaGetLastError() == cudaSuccess);
}

CASE(asking_is_not_waiting)
{
    Rig rig;
    rig.download(rig.a);
    cudaStreamQuery(rig.a);
    // FAULT race/stream: asking_is_not_waiting
    printf("%d\n", rig.pinned[0]);
}

CASE(callback)
{
    Rig rig;
    rig.work(rig.a);
    rig.download(rig.a);
    cudaLaunchHostFunc(rig.a, [](void *values) { *(int *)values += 10; }, rig.pinned);
    cudaStreamSynchronize(rig.a);
    CHECK(rig.pinned[0] == 11);
}

static void wait_for_device(void *)
{
    // FAULT api-error: call_from_callback
    cudaDeviceSynchronize();
}

CASE(call_from_callback) // SAYS may make no CUDA call
{
    Rig rig;
    cudaLaunchHostFunc(rig.a, wait_for_device, nullptr);
}

__global__ void signal_host(volatile int *words)
{
    words[1] = 5;
    __threadfence_system();
    words[0] = 1;
}

CASE(host_polls_a_flag)
{
    Rig rig;
    volatile int *words = rig.pinned;
    signal_host<<<1, 1>>>(words);
    while (words[0] == 0) {
    }
    CHECK(words[1] == 5);
}

CASE(timing)
{
    Rig rig;
    cudaEvent_t stop;
    float ms = 0;
    cudaEventCreate(&stop);
    cudaEventRecord(rig.event);
    rig.work(0);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&ms, rig.event, stop);
    cudaEventDestroy(stop);
    CHECK(ms > 0);
}

CASE(timing_without_a_wait)
{
    Rig rig;
    float ms;
    rig.work(0);
    cudaEventRecord(rig.event);
    // FAULT api-error: timing_without_a_wait
    cudaEventElapsedTime(&ms, rig.event, rig.event);
}

CASE(managed_without_a_wait)
{
    int *values;
    cudaMallocManaged(&values, 128);
    // FAULT race/stream: managed_without_a_wait
    add_one<<<1, 32>>>(values, 1);
    // FAULT race/stream: managed_without_a_wait
    printf("%d\n", values[3]);
    cudaFree(values);
}

CASE(registered_without_a_wait)
{
    Rig rig;
    int *values = new int[COUNT];
    cudaHostRegister(values, BYTES, 0);
    cudaMemcpyAsync(values, rig.device.d, BYTES, cudaMemcpyDeviceToHost, rig.a);
    // FAULT race/stream: registered_without_a_wait
    printf("%d\n", values[COUNT / 2]);
    cudaHostUnregister(values);
}

static void allocate_in_stream(bool frees_in_another)
{
    Rig rig;
    int *d;
    cudaMallocAsync(&d, 128, rig.a);
    cudaMemsetAsync(d, 0, 128, rig.a);
    add_one<<<1, 32, 0, rig.a>>>(d, 1);
    // FAULT race/stream: freed_in_another_stream
    cudaFreeAsync(d, frees_in_another ? rig.b : rig.a);
}

CASE(stream_ordered_memory)
{
    allocate_in_stream(false);
}
CASE(freed_in_another_stream)
{
    allocate_in_stream(true);
}

static void free_outside_stream(bool waits)
{
    Rig rig;
    int *d;
    cudaMallocAsync(&d, 128, rig.a);
    // FAULT race/stream: freed_without_a_wait
    cudaMemsetAsync(d, 0, 128, rig.a);
    if (waits)
        cudaStreamSynchronize(rig.a);
    // FAULT race/stream: freed_without_a_wait
    cudaFree(d);
}

CASE(freed_after_a_wait)
{
    free_outside_stream(true);
}

CASE(freed_without_a_wait) // SAYS does not wait for memory from `cudaMallocAsync`
{
    free_outside_stream(false);
}

CASE(destroyed_stream)
{
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaStreamDestroy(stream);
    // FAULT api-error: destroyed_stream
    cudaStreamSynchronize(stream);
}

CASE(many_short_lived_streams)
{
    Ints values(32);
    for (int i = 0; i < 50; i++) {
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        add_one<<<1, 32, 0, stream>>>(values.d, 1);
        cudaStreamSynchronize(stream);
        cudaStreamDestroy(stream);
    }
    CHECK(values[0] == 50);
}
