/* Work of known kinds to give the service, and ways to see what it holds. */
#ifndef SUPPORT_SERVICE_LOAD_H
#define SUPPORT_SERVICE_LOAD_H

#include "support/http_wire.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED true /* resident memory then says little, since freed blocks are held back and shadowed */
#else
#define SANITIZED false
#endif

#define EVENTS_HEADER "Accept: text/event-stream\r\n"
#define SHORT_FIT "/v1/gmm/fit?components=2"
#define ENDLESS_FIT "/v1/gmm/fit?components=12&tolerance=0&accelerate=false&max_iterations=1000000"
#define SMALL_MODEL                                                                                                    \
    "{\"type\":\"gmm\",\"version\":1,\"covariance\":\"full\",\"columns\":null,\"weights\":[1],\"means\":[[0,0]],"      \
    "\"covariances\":[[[1,0],[0,1]]]}"
#define SIX_ROWS "[0,1,2,10,11,12]"

/* A JSON table of two overlapping groups in two columns, with 16 bytes to a row. The caller frees it. */
char *load_table(size_t rows);

/* Opens a connection with a fit that would take minutes, though its body is small. */
int load_endless_fit(const test_service *service, const char *headers);

/* Gives each of the four slots of a service with "--threads 1" such a fit, and waits until all are at work. */
enum { LOAD_SLOTS = 4 };
void load_every_slot(const test_service *service, int wires[LOAD_SLOTS]);

/* Opens a connection that asks for a reply far larger than the sockets' buffers, and waits until that begins. */
enum { LOAD_LARGE_REPLY = 15 << 20 }; /* at least */
int load_large_reply(const test_service *service);

void load_close_all(const int *wires, size_t count);

/* Asserts that a small fit gets its right reply. */
void assert_serves(const test_service *service);

/* `series` is a metric's name, with its labels if it has any. One that is absent counts as 0. */
double service_metric(const test_service *service, const char *series);

/* Waits until a metric is within these bounds, and fails the test if that takes far longer than it ever should. */
void service_await(const test_service *service, const char *series, double least, double most);

/* Waits until no job runs or waits, and no memory is charged. */
void service_await_rest(const test_service *service);

/* A number from /proc/PID/status, such as "VmHWM" (in KiB) or "Threads". */
size_t service_status(const test_service *service, const char *name);

double test_seconds(void);

#endif
