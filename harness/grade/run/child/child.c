// The child's main: holds the buffers, and calls the student's code when the grader asks.
#include "grade/run/child/protocol.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    void *window;
    bool on_gpu;
} Child;

static CudaStatus status_of(cudaError_t error)
{
    CudaStatus status = {.code = (int32_t)error};
    if (error != cudaSuccess)
        snprintf(status.name, sizeof status.name, "%s", cudaGetErrorName(error));
    return status;
}

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static uint64_t count_new_pages(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_minflt;
}

// Host memory ends where a page that cannot be touched begins, so that even a read past it stops.
static size_t lead_bytes(size_t length)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (page - length % page) % page;
}

static void *allocate_fenced(size_t length)
{
    const size_t usable = lead_bytes(length) + length;
    // Shared pages are slower to fill, but do not count against the cap on the student's memory.
    enum { MOST_PRIVATE_BYTES = 256 << 20 };
    const int sharing = length > MOST_PRIVATE_BYTES ? MAP_SHARED | MAP_NORESERVE : MAP_PRIVATE;
    char *pages = mmap(NULL, usable + 1, PROT_NONE, sharing | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages, usable, PROT_READ | PROT_WRITE) != 0)
        return NULL;
    return pages + lead_bytes(length);
}

static cudaError_t allocate(const Request *request, uint64_t *address)
{
    void *pointer = NULL;
    cudaError_t error = cudaSuccess;
    if (request->place == PLACE_DEVICE)
        error = cudaMalloc(&pointer, request->length);
    else if (request->place == PLACE_PINNED)
        error = cudaMallocHost(&pointer, request->length);
    else
        pointer = allocate_fenced(request->length);
    *address = (uintptr_t)pointer;
    return error == cudaSuccess && pointer == NULL ? cudaErrorMemoryAllocation : error;
}

static cudaError_t release(const Request *request, char *pointer)
{
    if (request->place == PLACE_DEVICE)
        return cudaFree(pointer);
    if (request->place == PLACE_PINNED)
        return cudaFreeHost(pointer);
    const size_t lead = lead_bytes(request->length);
    munmap(pointer - lead, lead + request->length + 1);
    return cudaSuccess;
}

static cudaError_t copy(const Request *request, void *to, const void *from)
{
    if (request->place == PLACE_DEVICE)
        return cudaMemcpy(to, from, request->length, cudaMemcpyDefault);
    memcpy(to, from, request->length);
    return cudaSuccess;
}

static cudaError_t fill(const Request *request, void *to)
{
    if (request->place == PLACE_DEVICE)
        return cudaMemset(to, request->byte, request->length);
    memset(to, request->byte, request->length);
    return cudaSuccess;
}

// The whole device is synchronised on both sides, so work on any stream is inside the time. The
// simulator waits for the device itself, and must first see what the call left running.
static cudaError_t timed_call(const Child *child, const Request *request, Reply *reply)
{
    if (child->on_gpu)
        cudaDeviceSynchronize();
    const uint64_t old_pages = count_new_pages();
    const double start = now_ms();
    const cudaError_t returned =
        request->kind == REQUEST_CALL
            ? (cudaError_t)chapter_call(&request->call)
            : cudaMemcpyAsync((void *)request->address, (void *)request->source, request->length,
                              cudaMemcpyDeviceToDevice, NULL);
    const cudaError_t ignored = cudaGetLastError();
    const cudaError_t raised = child->on_gpu ? cudaDeviceSynchronize() : cudaSuccess;
    reply->milliseconds = now_ms() - start;
    reply->new_pages = count_new_pages() - old_pages;
    reply->ignored = status_of(child->on_gpu ? ignored : cudaSuccess);
    reply->raised = status_of(raised);
    fflush(NULL);
    return returned;
}

static cudaError_t obey(Child *child, const Request *request, Reply *reply)
{
    void *target = (void *)request->address;
    switch (request->kind) {
    case REQUEST_USE_SIMULATOR:
        return cudaSuccess;
    case REQUEST_USE_GPU:
        child->on_gpu = true;
        // Pinning only speeds the copies up, so its failure is cleared and forgiven.
        cudaHostRegister(child->window, CHILD_WINDOW_BYTES, cudaHostRegisterDefault);
        cudaGetLastError();
        return cudaFree(NULL);
    case REQUEST_ALLOCATE:
        return allocate(request, &reply->address);
    case REQUEST_RELEASE:
        return release(request, target);
    case REQUEST_WRITE:
        return copy(request, target, child->window);
    case REQUEST_READ:
        return copy(request, child->window, target);
    case REQUEST_FILL:
        return fill(request, target);
    case REQUEST_CALL:
    case REQUEST_COPY:
        return timed_call(child, request, reply);
    }
    return cudaErrorUnknown;
}

int main(void)
{
    Child child = {
        mmap(NULL, CHILD_WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, CHILD_WINDOW_FD, 0),
        false};
    if (child.window == MAP_FAILED)
        return EXIT_FAILURE;
    setvbuf(stdout, NULL, _IOLBF, 0); // what a student prints before a crash is still shown

    Request request;
    while (recv(CHILD_SOCKET_FD, &request, sizeof request, 0) == (ssize_t)sizeof request) {
        Reply reply = {0};
        reply.returned = status_of(obey(&child, &request, &reply));
        if (send(CHILD_SOCKET_FD, &reply, sizeof reply, 0) != (ssize_t)sizeof reply)
            break;
    }
    return EXIT_SUCCESS;
}
