/* Giving an exchange a problem document as its outcome. Only the first refusal counts. */
#ifndef SERVER_HTTP_REFUSAL_H
#define SERVER_HTTP_REFUSAL_H

#include "server/http/exchange.h"

/* Not HTTP's own: logs and metrics use it, as nginx does, where the client left before its reply. */
enum { STATUS_CLIENT_LEFT = 499 };

void refuse(server_exchange *exchange, unsigned status, const char *code, const char *format, ...) FITD_PRINTF(4);
void refuse_stopped(server_exchange *exchange, stop_reason reason);
void refuse_large_body(server_exchange *exchange);
void refuse_full_queue(server_exchange *exchange);

/* Refuses with the failure of a job that is not running, and frees the job's memory. */
void refuse_failed_job(server_exchange *exchange);

/* False where there is nobody to tell: the client has left, or has fallen silent. */
bool refusal_has_reply(const server_exchange *exchange);

#endif
