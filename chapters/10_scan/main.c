// Chapter 10's driver: indexes the words of a text. A scan of "a word starts here" flags tells each
// word its number, and so its place in the index. Run it with a FILE, or with none for a sample.
#include "cuda_check.h"
#include "scan.h"
#include "stopwatch.h"
#include "timing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BYTES = 1 << 28, SHOWN_WORDS = 10, SHOWN_LETTERS = 40, TIMED_COUNT = 1 << 25 };

static const char SAMPLE[] = "Each word learns its number from all the words before it, "
                             "and yet no word waits for its turn.";

typedef struct {
    int *d_in;
    int *d_out;
    int *d_scratch;
} Arrays;

static bool arrays_create(Arrays *arrays, size_t count)
{
    *arrays = (Arrays){0};
    if (!CUDA_OK(cudaMalloc((void **)&arrays->d_in, count * sizeof(int))))
        return false;
    if (!CUDA_OK(cudaMalloc((void **)&arrays->d_out, count * sizeof(int))))
        return false;
    return CUDA_OK(
        cudaMalloc((void **)&arrays->d_scratch, SCAN_SCRATCH_COUNT(count) * sizeof(int)));
}

static void arrays_destroy(Arrays *arrays)
{
    cudaFree(arrays->d_in);
    cudaFree(arrays->d_out);
    cudaFree(arrays->d_scratch);
}

// Replaces the values by their exclusive scan.
static bool scan_on_device(int *values, size_t count)
{
    const size_t bytes = count * sizeof *values;
    Arrays arrays;
    bool ok = false;
    if (!arrays_create(&arrays, count))
        goto done;
    if (!CUDA_OK(cudaMemcpy(arrays.d_in, values, bytes, cudaMemcpyHostToDevice)))
        goto done;
    if (!CUDA_OK(exclusive_scan(arrays.d_in, arrays.d_out, arrays.d_scratch, count)))
        goto done;
    if (!CUDA_OK(cudaDeviceSynchronize()))
        goto done;
    ok = CUDA_OK(cudaMemcpy(values, arrays.d_out, bytes, cudaMemcpyDeviceToHost));
done:
    arrays_destroy(&arrays);
    return ok;
}

// Anything but a space or a control character, so that the bytes of UTF-8 letters count too.
static bool is_letter(char byte)
{
    return (unsigned char)byte > ' ';
}

static bool starts_word(const char *text, size_t i)
{
    return is_letter(text[i]) && (i == 0 || !is_letter(text[i - 1]));
}

// Prints words from all through the text, and checks every number on the way.
static bool print_index(const char *text, size_t length, const int *numbers)
{
    const long long words = (long long)numbers[length - 1] + starts_word(text, length - 1);
    const long long step = words > SHOWN_WORDS ? words / SHOWN_WORDS : 1;
    int expected = 0;
    for (size_t i = 0; i < length; i++) {
        if (numbers[i] != expected) {
            fprintf(stderr, "d_out[%zu] is %d, and should be %d.\n", i, numbers[i], expected);
            return false;
        }
        if (!starts_word(text, i) || expected++ % step != 0)
            continue;
        printf("  word %9d starts at byte %9zu: ", numbers[i], i);
        for (size_t j = i; j < length && j < i + SHOWN_LETTERS && is_letter(text[j]); j++)
            putchar(text[j]);
        putchar('\n');
    }
    printf("%lld words in %zu bytes.\n", words, length);
    return true;
}

static bool index_words(const char *text, size_t length)
{
    if (length == 0) {
        puts("The text is empty.");
        return true;
    }
    // NOLINTNEXTLINE(clang-analyzer-optin.taint.TaintedAlloc): length is at most MAX_BYTES
    int *numbers = calloc(length, sizeof *numbers);
    if (!numbers) {
        fputs("Out of memory.\n", stderr);
        return false;
    }
    for (size_t i = 0; i < length; i++)
        numbers[i] = starts_word(text, i);
    bool ok = scan_on_device(numbers, length);
    if (ok)
        ok = print_index(text, length, numbers);
    free(numbers);
    return ok;
}

static bool index_file(const char *path)
{
    // Room for one byte too many shows whether there is one. Pages never read into cost nothing.
    char *text = malloc(MAX_BYTES + 1);
    FILE *file = text ? fopen(path, "rb") : NULL;
    const size_t length = file ? fread(text, 1, MAX_BYTES + 1, file) : 0;
    const int cause = errno;
    bool ok = false;
    if (!file || ferror(file))
        fprintf(stderr, "%s: %s\n", path, strerror(cause));
    else if (length > MAX_BYTES)
        fprintf(stderr, "%s: longer than the contract's %d elements\n", path, MAX_BYTES);
    else
        ok = index_words(text, length);
    if (file)
        fclose(file);
    free(text);
    return ok;
}

static bool show_bandwidth(void)
{
    const size_t bytes = TIMED_COUNT * sizeof(int);
    printf("%d elements that are already on the device:\n", TIMED_COUNT);
    Arrays arrays;
    bool ok = false;
    if (!arrays_create(&arrays, TIMED_COUNT))
        goto done;
    if (!CUDA_OK(cudaMemset(arrays.d_in, 0, bytes)))
        goto done;

    Stopwatch watch = {0};
    while (stopwatch_next(&watch))
        watch.status = exclusive_scan(arrays.d_in, arrays.d_out, arrays.d_scratch, TIMED_COUNT);
    ok = CUDA_OK(stopwatch_print_bandwidth(&watch, "exclusive_scan", 2 * bytes));
done:
    arrays_destroy(&arrays);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc > 2) {
        fputs("Give one text file, or none for a sample.\n", stderr);
        return EXIT_FAILURE;
    }
    if (argc < 2)
        printf("No file was given, so this is the text:\n  %s\n", SAMPLE);
    if (!CUDA_OK(print_device()))
        return EXIT_FAILURE;
    const bool indexed = argc == 2 ? index_file(argv[1]) : index_words(SAMPLE, strlen(SAMPLE));
    if (!indexed)
        return EXIT_FAILURE;
    if (gpu_is_simulated())
        return EXIT_SUCCESS;
    return show_bandwidth() ? EXIT_SUCCESS : EXIT_FAILURE;
}
