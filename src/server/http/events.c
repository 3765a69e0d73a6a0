/* The reader of an event stream. It asks for the job's progress only when the socket can take more, so a slow client
 * misses progress and never holds up the fit. */
#include "server/http/events.h"

#include <string.h>

#include "server/http/refusal.h"
#include "server/http/reply.h"
#include "server/process/clock.h"

/* The watchdog's round adds up to a tenth of a second, which makes about five events a second. */
static const double EVENT_SECONDS = 0.15;

static void begin_with(server_exchange *exchange, const char *text)
{
    exchange->current = (struct iovec){(void *)text, strlen(text)};
}

static void prepare_progress(server_exchange *exchange)
{
    job_progress progress = job_latest_progress(&exchange->job);
    snprintf(exchange->event, sizeof exchange->event, "event: progress\ndata: %s\n\n",
             api_progress(progress.stage, progress.iteration, progress.log_likelihood).text);
    begin_with(exchange, exchange->event);
    exchange->next_event = clock_now() + EVENT_SECONDS;
}

static void prepare_outcome(server_exchange *exchange)
{
    server_job *job = &exchange->job;
    if (job->has_reply) {
        begin_with(exchange, "event: result\ndata: ");
        exchange->pieces = job->reply.pieces;
        exchange->piece_count = job->reply.piece_count;
    } else {
        refuse_failed_job(exchange);
        begin_with(exchange, "event: error\ndata: ");
        exchange->problem_piece = (struct iovec){exchange->problem, exchange->problem_size};
        exchange->pieces = &exchange->problem_piece;
        exchange->piece_count = 1;
    }
    exchange->events = EVENTS_OUTCOME;
}

/* Returns false if there is nothing to say yet, and the connection has been suspended. */
static bool prepare_next(server_exchange *exchange)
{
    if (exchange->events == EVENTS_OUTCOME) {
        begin_with(exchange, "\n\n");
        exchange->events = EVENTS_ENDED;
    } else if (exchange->phase == PHASE_WORKING && clock_now() >= exchange->next_event) {
        prepare_progress(exchange);
    } else if (exchange_wait(exchange, exchange->next_event)) {
        return false;
    } else {
        prepare_outcome(exchange);
    }
    return true;
}

static ssize_t read_events(void *context, uint64_t position, char *buffer, size_t size)
{
    (void)position;
    server_exchange *exchange = context;
    size_t copied;
    while ((copied = reply_copy(exchange, buffer, size)) == 0) {
        if (exchange->events == EVENTS_ENDED)
            return MHD_CONTENT_READER_END_OF_STREAM;
        if (!prepare_next(exchange))
            return 0;
        if (exchange->stop == STOP_HANG_UP)
            return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    exchange->sent += copied;
    return (ssize_t)copied;
}

bool events_reply(server_exchange *exchange)
{
    reply_headers headers = {0};
    reply_add(&headers, "Content-Type", "text/event-stream; charset=utf-8");
    reply_add(&headers, "Cache-Control", "no-store");
    reply_add(&headers, "X-Accel-Buffering", "no"); /* or nginx would hold the events back */
    prepare_progress(exchange);
    return reply_stream(exchange, &headers, read_events);
}
