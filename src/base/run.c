/* Runs and scopes: opening and closing them, their errors and warnings, and their observer. */
#include "base/run.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Sets only what is read before it is written: a scope is opened for every parallel task, and the texts are long. */
static void open_empty(fitd_run *run, fitd_pool *pool, fitd_observer observer)
{
    run->pool = pool;
    run->observer = observer;
    run->error.status = FITD_OK;
    run->warning_count = 0;
    run->blocks = NULL;
    run->lent = 0;
}

void fitd_run_open(fitd_run *run, fitd_pool *pool, fitd_budget *budget)
{
    open_empty(run, pool, (fitd_observer){0});
    run->parent = NULL;
    run->root = run;
    run->account.budget = budget;
    run->account.held = run->account.reserved = 0;
    pthread_mutex_init(&run->account.lock, NULL);
}

void fitd_run_close(fitd_run *run)
{
    memory_release(run);
    fitd_reserve(run, 0);
    pthread_mutex_destroy(&run->account.lock);
}

fitd_run *fitd_run_create(fitd_pool *pool, fitd_budget *budget)
{
    fitd_run *run = malloc(sizeof *run);
    if (run)
        fitd_run_open(run, pool, budget);
    return run;
}

void fitd_run_destroy(fitd_run *run)
{
    fitd_run_close(run);
    free(run);
}

void fitd_observe(fitd_run *run, fitd_observer observer)
{
    run->observer = observer;
}

fitd_error *fitd_error_of(fitd_run *run)
{
    return &run->error;
}

size_t fitd_warning_count(const fitd_run *run)
{
    return run->warning_count;
}

const fitd_warning *fitd_warning_at(const fitd_run *run, size_t index)
{
    return &run->warnings[index];
}

void fitd_forget_warnings(fitd_run *run)
{
    run->warning_count = 0;
}

void fitd_scope_open(fitd_run *scope, fitd_run *parent)
{
    open_empty(scope, parent->pool, parent->observer);
    scope->parent = parent;
    scope->root = parent->root;
}

/* Keeps the first few warnings of each code, and counts the rest on the last one kept. */
static void add_warning(fitd_run *run, const fitd_warning *warning)
{
    fitd_warning *last = NULL;
    size_t alike = 0;
    for (size_t i = 0; i < run->warning_count; i++) {
        if (strcmp(run->warnings[i].code, warning->code) == 0) {
            last = &run->warnings[i];
            alike++;
        }
    }
    if (alike < FITD_WARNINGS_PER_CODE && run->warning_count < FITD_MAX_WARNINGS)
        run->warnings[run->warning_count++] = *warning;
    else if (last)
        last->more += 1 + warning->more;
}

fitd_status fitd_scope_close(fitd_run *scope, fitd_status status)
{
    memory_release(scope);
    for (size_t i = 0; i < scope->warning_count; i++)
        add_warning(scope->parent, &scope->warnings[i]);
    if (status != FITD_OK && fitd_failed(scope) && !fitd_failed(scope->parent))
        scope->parent->error = scope->error;
    return status;
}

/* Text that had to be cut short may end inside a UTF-8 character, which is then dropped. */
static void end_on_a_character(char *text, size_t size, int wanted)
{
    if (wanted < 0 || (size_t)wanted < size)
        return;
    size_t end = size - 2;
    while (end > 0 && ((unsigned char)text[end] & 0xC0) == 0x80)
        end--;
    text[end] = '\0';
}

static fitd_status record(fitd_run *run, fitd_status status, const char *code, const char *field, const char *format,
                          va_list arguments)
{
    fitd_error *error = &run->error;
    if (fitd_failed(run))
        return error->status;
    *error = (fitd_error){.status = status, .code = code, .row = FITD_NONE, .line = FITD_NONE, .column = FITD_NONE};
    end_on_a_character(error->field, FITD_NAME_SIZE, snprintf(error->field, FITD_NAME_SIZE, "%s", field ? field : ""));
    end_on_a_character(error->detail, FITD_TEXT_SIZE, vsnprintf(error->detail, FITD_TEXT_SIZE, format, arguments));
    return status;
}

fitd_status fitd_fail(fitd_run *run, fitd_status status, const char *field, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    status = record(run, status, NULL, field, format, arguments);
    va_end(arguments);
    return status;
}

fitd_status fitd_fail_as(fitd_run *run, fitd_status status, const char *code, const char *field, const char *format,
                         ...)
{
    va_list arguments;
    va_start(arguments, format);
    status = record(run, status, code, field, format, arguments);
    va_end(arguments);
    return status;
}

fitd_status fitd_locate(fitd_run *run, size_t row, size_t line, size_t column)
{
    if (row != FITD_NONE)
        run->error.row = row;
    if (line != FITD_NONE)
        run->error.line = line;
    if (column != FITD_NONE)
        run->error.column = column;
    return run->error.status;
}

void fitd_recover(fitd_run *run)
{
    run->error.status = FITD_OK;
}

void fitd_warn(fitd_run *run, const char *code, size_t column, const char *format, ...)
{
    fitd_warning warning = {.code = code, .column = column};
    va_list arguments;
    va_start(arguments, format);
    end_on_a_character(warning.message, FITD_TEXT_SIZE, vsnprintf(warning.message, FITD_TEXT_SIZE, format, arguments));
    va_end(arguments);
    add_warning(run, &warning);
}

fitd_status fitd_check(fitd_run *run)
{
    if (run->observer.cancelled && run->observer.cancelled(run->observer.context))
        return fitd_fail(run, FITD_CANCELLED, NULL, "the work was cancelled");
    return FITD_OK;
}

void fitd_report(const fitd_run *run, const char *stage, size_t iteration, double log_likelihood)
{
    if (run->observer.progress)
        run->observer.progress(run->observer.context, stage, iteration, log_likelihood);
}
