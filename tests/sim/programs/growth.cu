// Programs whose work grows with one number: growth.cu -- SHAPE COUNT. With no arguments it lists
// the shapes. It prints the processor time, in microseconds, that it and the simulator in its
// parent process have taken together.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <random>
#include <unistd.h>
#include <vector>

enum { FEW = 4 };

__global__ void increment(int *value)
{
    ++*value;
}

__global__ void copy(const int *from, int *to)
{
    *to = *from;
}

__global__ void count_up(int *counter)
{
    atomicAdd(counter, 1);
}

struct Streams : std::vector<cudaStream_t> {
    explicit Streams(size_t count) : vector(count)
    {
        for (cudaStream_t &stream : *this)
            cudaStreamCreate(&stream);
    }
    ~Streams()
    {
        for (cudaStream_t stream : *this)
            cudaStreamDestroy(stream);
    }
};

struct Events : std::vector<cudaEvent_t> {
    explicit Events(size_t count) : vector(count)
    {
        for (cudaEvent_t &event : *this)
            cudaEventCreate(&event);
    }
    ~Events()
    {
        for (cudaEvent_t event : *this)
            cudaEventDestroy(event);
    }
};

// Each shape gets `count` zeros on the device, and as many in pinned memory.
struct Work {
    size_t count;
    int *device;
    int *pinned;
};

static void round_trip(int *host, int *device, cudaStream_t stream)
{
    cudaMemcpyAsync(device, host, sizeof(int), cudaMemcpyHostToDevice, stream);
    increment<<<1, 1, 0, stream>>>(device);
    cudaMemcpyAsync(host, device, sizeof(int), cudaMemcpyDeviceToHost, stream);
}

static void launches(Work work)
{
    for (size_t i = 0; i < work.count; i++)
        increment<<<1, 1>>>(work.device);
}

static void slices(Work work)
{
    for (size_t i = 0; i < work.count; i++)
        increment<<<1, 1>>>(work.device + i);
}

static void pipeline(Work work)
{
    const Streams streams(FEW);
    for (size_t i = 0; i < work.count; i++)
        round_trip(work.pinned + i, work.device + i, streams[i % FEW]);
}

static void registered_pipeline(Work work)
{
    enum { CHUNK = 256 };
    const Streams streams(FEW);
    std::vector<int> host(work.count * CHUNK);
    cudaHostRegister(host.data(), host.size() * sizeof(int), 0);
    for (size_t i = 0; i < work.count; i++)
        round_trip(&host[i * CHUNK], work.device + i, streams[i % FEW]);
    cudaHostUnregister(host.data());
}

// A new stream for each item, which waits for the last user of its slot.
static void ring(Work work)
{
    const Events freed(FEW);
    for (size_t i = 0; i < work.count; i++) {
        const Streams stream(1);
        cudaStreamWaitEvent(stream[0], freed[i % FEW]);
        round_trip(work.pinned + i, work.device + i % FEW, stream[0]);
        cudaEventRecord(freed[i % FEW], stream[0]);
    }
}

static void chain_of_events(Work work)
{
    const Streams streams(work.count);
    const Events events(work.count);
    for (size_t i = 0; i < work.count; i++) {
        cudaStreamWaitEvent(streams[i], events[i ? i - 1 : 0]);
        increment<<<1, 1, 0, streams[i]>>>(work.device);
        cudaEventRecord(events[i], streams[i]);
        cudaEventQuery(events[i]);
    }
}

// Every stream writes one word, and then every stream reads it. The default stream comes between.
static void fork_and_join(Work work)
{
    const Streams streams(work.count - 1);
    for (int round = 0; round < 2; round++) {
        for (cudaStream_t stream : streams)
            count_up<<<1, 1, 0, stream>>>(work.device);
        increment<<<1, 1>>>(work.device);
        for (size_t i = 0; i < streams.size(); i++)
            copy<<<1, 1, 0, streams[i]>>>(work.device, work.device + i + 1);
        increment<<<1, 1>>>(work.device);
    }
}

static void wait_for_each_stream(Work work)
{
    const Streams streams(work.count);
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < work.count; i++)
            round_trip(work.pinned + i, work.device + i, streams[i]);
        for (cudaStream_t stream : streams)
            cudaStreamSynchronize(stream);
    }
}

// Each block is used, and they are freed in no order.
template <typename Get, typename Release> static void blocks(Work work, Get get, Release release)
{
    std::vector<int *> held(work.count);
    for (int *&block : held)
        get(&block);
    for (int *block : held)
        copy<<<1, 1>>>(work.device, block);
    // NOLINTNEXTLINE(bugprone-random-generator-seed): every run must do the same work
    std::shuffle(held.begin(), held.end(), std::mt19937(1));
    for (int *block : held)
        release(block);
}

static void device_blocks(Work work)
{
    blocks(work, [](int **block) { cudaMalloc(block, 64); }, cudaFree);
}

static void pinned_blocks(Work work)
{
    blocks(work, [](int **block) { cudaMallocHost(block, 64); }, cudaFreeHost);
}

static void managed_blocks(Work work)
{
    blocks(work, [](int **block) { cudaMallocManaged(block, 64); }, cudaFree);
}

static void registered_blocks(Work work)
{
    std::vector<int> host(work.count);
    int *next = host.data();
    blocks(
        work, [&](int **block) { cudaHostRegister(*block = next++, sizeof(int), 0); },
        cudaHostUnregister);
}

static long long microseconds_of(pid_t process)
{
    clockid_t clock;
    timespec used = {};
    if (clock_getcpuclockid(process, &clock) == 0)
        clock_gettime(clock, &used);
    return used.tv_sec * 1000000LL + used.tv_nsec / 1000;
}

static int measure(void (*shape)(Work), size_t count)
{
    Work work = {count, nullptr, nullptr};
    cudaMalloc(&work.device, count * sizeof(int));
    cudaMemset(work.device, 0, count * sizeof(int));
    cudaMallocHost(&work.pinned, count * sizeof(int));
    shape({FEW, work.device, work.pinned}); // source lines are looked up on first use
    cudaDeviceSynchronize();

    const long long start = microseconds_of(getpid()) + microseconds_of(getppid());
    shape(work);
    cudaDeviceSynchronize();
    printf("%lld\n", microseconds_of(getpid()) + microseconds_of(getppid()) - start);
    cudaFree(work.device);
    return cudaFreeHost(work.pinned);
}

int main(int argc, char **argv)
{
#define SHAPE(name)                                                                                \
    {                                                                                              \
        #name, name                                                                                \
    }
    static const struct {
        const char *name;
        void (*run)(Work);
    } shapes[] = {SHAPE(launches),       SHAPE(slices),
                  SHAPE(pipeline),       SHAPE(registered_pipeline),
                  SHAPE(ring),           SHAPE(chain_of_events),
                  SHAPE(fork_and_join),  SHAPE(wait_for_each_stream),
                  SHAPE(device_blocks),  SHAPE(pinned_blocks),
                  SHAPE(managed_blocks), SHAPE(registered_blocks)};
    for (const auto &shape : shapes) {
        if (argc == 1)
            puts(shape.name);
        else if (argc == 3 && strcmp(argv[1], shape.name) == 0)
            return measure(shape.run, strtoul(argv[2], nullptr, 10));
    }
    return argc == 1 ? 0 : 2;
}
