/* Drawing and erasing the line of progress. */
#include "cli/progress.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "server/process/clock.h"

static const double REDRAW_SECONDS = 0.1; /* about as often as the eye follows */
static const char ERASE[] = "\r\033[K";

/* Global, since a signal's handler takes no context. */
static atomic_bool is_drawn;
static _Atomic double next_draw;
static double began;

static bool is_due(double now)
{
    double due = atomic_load(&next_draw);
    return now >= due && atomic_compare_exchange_strong(&next_draw, &due, now + REDRAW_SECONDS);
}

static void print_event(void *context, const char *stage, size_t iteration, double log_likelihood)
{
    (void)context;
    if (is_due(clock_now()))
        fprintf(stderr, "%s\n", api_progress(stage, iteration, log_likelihood).text);
}

static void draw(void *context, const char *stage, size_t iteration, double log_likelihood)
{
    (void)context;
    double now = clock_now();
    if (!is_due(now))
        return;
    char likelihood[48] = "";
    if (isfinite(log_likelihood))
        snprintf(likelihood, sizeof likelihood, ", log-likelihood %.9g", log_likelihood);
    atomic_store(&is_drawn, true);
    fprintf(stderr, "%s%.1f s: %s %zu%s", ERASE, now - began, stage, iteration, likelihood);
}

void progress_end(void)
{
    ssize_t written = atomic_exchange(&is_drawn, false) ? write(STDERR_FILENO, ERASE, sizeof ERASE - 1) : 0;
    (void)written;
}

/* Dying of the signal, and not exiting, tells a shell to stop its loop too. */
static void erase_and_die(int number)
{
    progress_end();
    raise(number);
}

void progress_begin(fitd_run *run, const cli_command *command)
{
    if (command->quiet || (!command->events && !isatty(STDERR_FILENO)))
        return;
    began = clock_now();
    atomic_store(&next_draw, command->events ? began : began + REDRAW_SECONDS);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = erase_and_die, .sa_flags = SA_RESETHAND}, NULL);
    fitd_observe(run, (fitd_observer){.progress = command->events ? print_event : draw});
}
