/* Deciding from a request's head what it asks for, and whether it may have it. */
#ifndef SERVER_HTTP_ADMISSION_H
#define SERVER_HTTP_ADMISSION_H

#include "server/http/exchange.h"

/* How far past --max-body a refused body is read and dropped, so that the refusal reaches a client that only listens
 * once it has sent everything. */
enum { ADMISSION_DISCARD = 16 << 20 };

/* Gives the exchange a page, a job's route or a refusal. Returns false if the refusal must be sent at once, without
 * reading the body, which closes the connection. */
bool admit(server_exchange *exchange, const char *method, const char *path, const char *version);

#endif
