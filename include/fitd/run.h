/* The context of one piece of work: its cores, its memory, who may stop it, and what went wrong.
 *
 * A run owns the results that are made with it, and destroying it frees them. One thread uses a run at a time. */
#ifndef FITD_RUN_H
#define FITD_RUN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "fitd/pool.h"

/* An index that does not apply. */
#define FITD_NONE SIZE_MAX

enum { FITD_NAME_SIZE = 128, FITD_TEXT_SIZE = 512, FITD_MAX_WARNINGS = 24, FITD_WARNINGS_PER_CODE = 4 };

typedef enum fitd_status {
    FITD_OK,
    FITD_MALFORMED,   /* the bytes are not well-formed */
    FITD_UNSUPPORTED, /* the bytes are of a kind that is not read */
    FITD_TOO_LARGE,   /* past a limit, whatever else is running */
    FITD_UNUSABLE,    /* well-formed, but nothing can be made of it */
    FITD_BUSY,        /* there is no memory for it now */
    FITD_CANCELLED,   /* the observer asked for a stop */
} fitd_status;

typedef struct fitd_error {
    fitd_status status;
    const char *code;                 /* a static string, or NULL for the status's usual code */
    char field[FITD_NAME_SIZE];       /* the option at fault, or empty */
    size_t row, line, column;         /* each FITD_NONE unless it applies */
    char column_name[FITD_NAME_SIZE]; /* empty unless a layer that knows names has filled it in */
    char detail[FITD_TEXT_SIZE];
} fitd_error;

typedef struct fitd_warning {
    const char *code; /* a static string */
    size_t column;    /* FITD_NONE, or the column that is the message's subject: "is constant" */
    size_t more;      /* further warnings with this code, which were counted and not kept */
    char message[FITD_TEXT_SIZE];
} fitd_warning;

/* Whoever waits for the work. Either function may be NULL. Both are called from any thread and must not block. */
typedef struct fitd_observer {
    bool (*cancelled)(void *context);
    /* `stage` is a static string; `log_likelihood` is NaN while there is none. */
    void (*progress)(void *context, const char *stage, size_t iteration, double log_likelihood);
    void *context;
} fitd_observer;

typedef struct fitd_run fitd_run;

/* A NULL pool keeps all work on the calling thread, and a NULL budget sets no limit. NULL if there is no memory. */
fitd_run *fitd_run_create(fitd_pool *pool, fitd_budget *budget);
void fitd_run_destroy(fitd_run *run);

void fitd_observe(fitd_run *run, fitd_observer observer);

/* The first failure. Its status is FITD_OK while there is none. A caller may add what it knows, such as a name. */
fitd_error *fitd_error_of(fitd_run *run);

/* Forgets a failure that the caller has dealt with. */
void fitd_recover(fitd_run *run);

size_t fitd_warning_count(const fitd_run *run);
const fitd_warning *fitd_warning_at(const fitd_run *run, size_t index);
void fitd_forget_warnings(fitd_run *run);

/* Charges the budget now for `bytes` beyond what the run holds, so that a refusal comes before the work. Later
 * allocations draw on them. Each call replaces the last reservation, so 0 gives back what is unused. */
fitd_status fitd_reserve(fitd_run *run, size_t bytes);

#endif
