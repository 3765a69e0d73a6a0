/* Where a request ends, checked more strictly than libmicrohttpd does. */
#ifndef SERVER_HTTP_FRAMING_H
#define SERVER_HTTP_FRAMING_H

#include "server/http/exchange.h"

typedef struct request_framing {
    bool chunked;
    size_t length; /* as declared; 0 if chunked */
} request_framing;

/* Returns false, having refused the request, if a proxy in front might have read it otherwise or its head is too
 * large. The connection must then not be used again. */
bool framing_read(server_exchange *exchange, const char *version, request_framing *framing);

void framing_refuse_large_head(server_exchange *exchange);

#endif
