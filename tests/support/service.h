/* The real binary, started for a test on a free port of the loopback address. */
#ifndef SUPPORT_SERVICE_H
#define SUPPORT_SERVICE_H

#include <sys/types.h>

typedef struct test_service {
    pid_t pid;
    unsigned port;
    int log; /* a file that holds the standard output and error */
} test_service;

/* Starts $FITD_BINARY with "--port 0" and then these flags, and waits until it listens: service_start("--queue", "1"),
 * or service_start(NULL). It inherits the environment, and is killed if the test ends without stopping it. */
#define service_start(...) service_start_with((const char *const[]){__VA_ARGS__, NULL})
test_service service_start_with(const char *const *flags);

/* The same without "--port 0" and without waiting, so `port` is 0. A `log` of −1 makes a file for the output. */
test_service service_spawn(const char *const *flags, int log);

/* Stops the service at once. Fails the test unless it exits with 0, so a sanitizer's report or a leak is a failure. */
void service_stop(test_service *service);

/* Waits for a service that is ending by itself, and returns its exit status, or 128 plus the signal that killed it. */
int service_wait(const test_service *service);

/* All that the service has written so far. The caller frees it. */
char *service_log(const test_service *service);

/* The bytes of a file and a zero after them, which the caller frees. `size` may be NULL. Tests run in the project's
 * root. */
char *test_read_file(const char *path, size_t *size);

#endif
