/* Time in seconds, for deadlines and durations. */
#ifndef SERVER_PROCESS_CLOCK_H
#define SERVER_PROCESS_CLOCK_H

#include <time.h>

static inline double clock_seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline double clock_now(void)
{
    return clock_seconds(CLOCK_MONOTONIC);
}

/* A moment `seconds` from now on `clock`, as timed waits take it. */
static inline struct timespec clock_after(clockid_t clock, double seconds)
{
    double then = clock_seconds(clock) + seconds;
    time_t whole = (time_t)then;
    return (struct timespec){.tv_sec = whole, .tv_nsec = (long)((then - (double)whole) * 1e9)};
}

#endif
