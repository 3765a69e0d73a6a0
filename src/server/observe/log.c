/* Lines gather in one buffer while a thread writes out the other. */
#include "server/observe/log.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/observe/text_buffer.h"
#include "server/process/clock.h"

enum {
    LINE_SIZE = LOG_MEMBERS_SIZE + 128, /* with the time, level and event */
    BUFFER_SIZE = 1 << 20,              /* some thousands of lines */
    GATHER_MICROSECONDS = 5000,         /* between writes, so that a busy service wakes the writer seldom */
};

struct server_log {
    pthread_mutex_t lock;
    pthread_cond_t wanted;
    pthread_t writer;
    int descriptor;
    bool closing;
    size_t filled, dropped;
    char *filling;
    char buffers[2][BUFFER_SIZE];
};

/* Writes whole lines of at most PIPE_BUF bytes at a time, which a pipe keeps apart from those of other processes. */
static void write_lines(int descriptor, const char *text, size_t size)
{
    while (size > 0) {
        const char *last = memrchr(text, '\n', size < PIPE_BUF ? size : PIPE_BUF);
        ssize_t written = write(descriptor, text, (size_t)(last + 1 - text));
        if (written >= 0) {
            text += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return;
        }
    }
}

static void *write_log(void *argument)
{
    server_log *log = argument;
    for (bool closing = false; !closing;) {
        pthread_mutex_lock(&log->lock);
        while (log->filled == 0 && !log->closing)
            pthread_cond_wait(&log->wanted, &log->lock);
        char *full = log->filling;
        size_t size = log->filled;
        log->filling = log->buffers[full == log->buffers[0]];
        log->filled = 0;
        closing = log->closing;
        pthread_mutex_unlock(&log->lock);
        write_lines(log->descriptor, full, size);
        if (!closing)
            usleep(GATHER_MICROSECONDS);
    }
    return NULL;
}

server_log *log_open(int descriptor)
{
    server_log *log = calloc(1, sizeof *log);
    if (!log)
        return NULL;
    pthread_mutex_init(&log->lock, NULL);
    pthread_cond_init(&log->wanted, NULL);
    log->descriptor = descriptor;
    log->filling = log->buffers[0];
    if (pthread_create(&log->writer, NULL, write_log, log) == 0)
        return log;
    free(log);
    return NULL;
}

void log_close(server_log *log)
{
    pthread_mutex_lock(&log->lock);
    log->closing = true;
    pthread_cond_signal(&log->wanted);
    pthread_mutex_unlock(&log->lock);
    struct timespec limit = clock_after(CLOCK_REALTIME, 1);
    if (pthread_timedjoin_np(log->writer, NULL, &limit) != 0) {
        pthread_detach(log->writer); /* it is stuck in a write, and keeps the buffers until the process ends */
        return;
    }
    pthread_cond_destroy(&log->wanted);
    pthread_mutex_destroy(&log->lock);
    free(log);
}

static void add_time(text_buffer *line)
{
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    gmtime_r(&now.tv_sec, &parts);
    line->at += strftime(line->at, (size_t)(line->last - line->at), "\"time\":\"%Y-%m-%dT%H:%M:%S", &parts);
    buffer_add_digits(line, ".", now.tv_nsec / 1000000, 3);
    buffer_add(line, "Z\"");
}

void log_members(server_log *log, const char *level, const char *event, const char *members)
{
    char text[LINE_SIZE];
    text_buffer line = buffer_open(text, sizeof text);
    buffer_add(&line, "{");
    add_time(&line);
    buffer_add_quoted(&line, ",\"level\":", level);
    buffer_add_quoted(&line, ",\"event\":", event);
    buffer_add(&line, ",");
    buffer_add(&line, members);
    buffer_add(&line, "}\n");
    size_t size = (size_t)(line.at - text);

    pthread_mutex_lock(&log->lock);
    if (line.at == line.last || log->filled + size > BUFFER_SIZE) {
        log->dropped++;
    } else {
        memcpy(log->filling + log->filled, text, size);
        log->filled += size;
        pthread_cond_signal(&log->wanted);
    }
    pthread_mutex_unlock(&log->lock);
}

void log_line(server_log *log, const char *level, const char *event, const char *format, ...)
{
    char members[LOG_MEMBERS_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(members, sizeof members, format, arguments);
    va_end(arguments);
    log_members(log, level, event, members);
}

size_t log_dropped(server_log *log)
{
    pthread_mutex_lock(&log->lock);
    size_t dropped = log->dropped;
    pthread_mutex_unlock(&log->lock);
    return dropped;
}
