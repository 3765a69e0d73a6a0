/* Prints the most that all cores together can do in a second: operations on doubles, then bytes read from memory. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#if defined(__AVX512F__)
#define LANES 8
#elif defined(__AVX__)
#define LANES 4
#else
#define LANES 2
#endif

typedef double vec __attribute__((vector_size(LANES * sizeof(double))));

enum {
    CHAINS = 12, /* independent sums: enough to hide a multiply-add's latency, and few enough for 16 registers */
    TURNS = 10000000,
    STREAM_BYTES = 1 << 29, /* well past any cache */
    VECTORS = STREAM_BYTES / sizeof(vec),
    TRIES = 5,
};

/* Results go here, or the compiler would leave their work out. */
static volatile double sink;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double lane_sum(vec value)
{
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += value[lane];
    return sum;
}

static double multiply_and_add(double factor)
{
    vec chains[CHAINS], total = {0};
    for (int chain = 0; chain < CHAINS; chain++)
        chains[chain] = total + (double)chain;
    for (int turn = 0; turn < TURNS; turn++)
#pragma GCC unroll 12
        for (int chain = 0; chain < CHAINS; chain++)
            chains[chain] = chains[chain] * factor + factor;
    for (int chain = 0; chain < CHAINS; chain++)
        total += chains[chain];
    return lane_sum(total);
}

static double operations_a_second(void)
{
    double operations = 0, sum = 0;
    sink = 0.5;
    double began = now();
#pragma omp parallel reduction(+ : operations, sum)
    {
        sum += multiply_and_add(sink);
        operations += 2.0 * LANES * CHAINS * TURNS;
    }
    sink = sum;
    return operations / (now() - began);
}

static double bytes_a_second(const vec *stream)
{
    double sum = 0, began = now();
#pragma omp parallel reduction(+ : sum)
    {
        vec total = {0};
#pragma omp for
        for (size_t i = 0; i < VECTORS; i += 4)
            total += (stream[i] + stream[i + 1]) + (stream[i + 2] + stream[i + 3]);
        sum += lane_sum(total);
    }
    sink = sum;
    return STREAM_BYTES / (now() - began);
}

int main(void)
{
    vec *stream = aligned_alloc(sizeof(vec), STREAM_BYTES);
    if (!stream)
        return EXIT_FAILURE;
#pragma omp parallel for
    for (size_t i = 0; i < VECTORS; i++)
        stream[i] = (vec){1};
    double operations = 0, bytes = 0;
    for (int i = 0; i < TRIES; i++) {
        operations = fmax(operations, operations_a_second());
        bytes = fmax(bytes, bytes_a_second(stream));
    }
    free(stream);
    printf("%g %g\n", operations, bytes);
    return EXIT_SUCCESS;
}
