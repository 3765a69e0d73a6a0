/* Sending an exchange's reply, with the headers that every reply has. */
#ifndef SERVER_HTTP_REPLY_H
#define SERVER_HTTP_REPLY_H

#include "server/http/exchange.h"

enum { REPLY_MAX_HEADERS = 16 };

typedef struct reply_headers {
    size_t count;
    struct {
        const char *name, *value;
    } list[REPLY_MAX_HEADERS];
    char timing[FITD_NAME_SIZE];
} reply_headers;

/* A NULL or empty value adds nothing. */
void reply_add(reply_headers *headers, const char *name, const char *value);

/* Each of these returns false if there is no memory for the reply. Bytes must last as long as the exchange. */
bool reply_bytes(server_exchange *exchange, unsigned status, reply_headers *headers, const char *bytes, size_t size);
bool reply_stream(server_exchange *exchange, reply_headers *headers, MHD_ContentReaderCallback reader);
bool reply_refusal(server_exchange *exchange);
bool reply_result(server_exchange *exchange);

/* For a reader: moves up to `size` bytes from exchange->current, and then from the pieces after it. */
size_t reply_copy(server_exchange *exchange, char *buffer, size_t size);

/* Writes a refusal straight to a socket that is about to be closed. libmicrohttpd cannot reply in the middle of a
 * request, or without memory. Nothing of another reply may have been sent. */
void reply_raw_refusal(server_exchange *exchange);
void reply_raw_no_memory(int socket);

#endif
