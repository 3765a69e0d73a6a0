/* The log: one JSON object on each line, written by a thread of its own so that a blocked pipe stalls no request. */
#ifndef SERVER_OBSERVE_LOG_H
#define SERVER_OBSERVE_LOG_H

#include "base/run.h"

typedef struct server_log server_log;

/* Returns NULL if there is no memory or thread for it. */
server_log *log_open(int descriptor);

/* Writes what is left, unless the reader takes nothing for a second. */
void log_close(server_log *log);

/* Room for the members of any line that the server writes. */
enum { LOG_MEMBERS_SIZE = 896 };

/* Each adds a line, or drops it if the reader is too far behind. The members follow the time, level and event, as they
 * are given or as `format` makes them. Nothing is escaped, so pass no text that could hold a quote. */
void log_members(server_log *log, const char *level, const char *event, const char *members);
void log_line(server_log *log, const char *level, const char *event, const char *format, ...) FITD_PRINTF(4);

size_t log_dropped(server_log *log);

#endif
