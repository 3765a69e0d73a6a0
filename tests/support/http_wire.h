/* A bare socket to the service, for what a well-behaved client never does: stalling, leaving, and bad framing. */
#ifndef SUPPORT_HTTP_WIRE_H
#define SUPPORT_HTTP_WIRE_H

#include <stdbool.h>

#include "support/http.h"

/* wire_try_open returns −1 where the connection is refused, and wire_open fails the test. Close the socket. */
int wire_try_open(const test_service *service);
int wire_open(const test_service *service);

/* Each returns false if the service has closed the connection. */
bool wire_send_bytes(int wire, const char *bytes, size_t size);
bool wire_send(int wire, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Opens a connection and sends a whole POST on it. `headers` is empty, or lines that each end in CRLF. */
int wire_post(const test_service *service, const char *path, const char *headers, const char *body);

/* Reads one reply, whose body has a Content-Length or is chunked. Its status is 0 if the connection ends first. Only a
 * problem document is parsed. */
http_reply wire_reply(int wire);

/* Reads a reply, asserts that it is this problem, and closes the socket. */
void wire_assert_problem(int wire, long status, const char *code);

/* Whether there is something to read, or the connection has ended, within this time. */
bool wire_stirs(int wire, int milliseconds);

/* Reads until the connection ends, and returns how many bytes came. */
size_t wire_drain(int wire);

#endif
