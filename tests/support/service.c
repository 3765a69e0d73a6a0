/* Starting and stopping the real binary. */
#include "support/service.h"

#include <check.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_FLAGS = 32, LOOK_MICROSECONDS = 2000 };

static char *read_all(int file, size_t *size)
{
    struct stat status;
    ck_assert_int_eq(fstat(file, &status), 0);
    char *bytes = malloc((size_t)status.st_size + 1);
    ck_assert_ptr_nonnull(bytes);
    ck_assert_int_eq(pread(file, bytes, (size_t)status.st_size, 0), status.st_size);
    bytes[status.st_size] = '\0';
    if (size)
        *size = (size_t)status.st_size;
    return bytes;
}

char *test_read_file(const char *path, size_t *size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ck_assert_msg(file >= 0, "cannot open %s", path);
    char *bytes = read_all(file, size);
    close(file);
    return bytes;
}

char *service_log(const test_service *service)
{
    return read_all(service->log, NULL);
}

/* Check's messages are too short for a sanitizer's report, so the log's end goes to the test's own output. */
static void show_log(const test_service *service)
{
    enum { SHOWN = 16384 };
    size_t size;
    char *log = read_all(service->log, &size);
    const char *report = strstr(log, "\n===");
    fprintf(stderr, "%.*s\n", SHOWN, report ? report : log + (size > SHOWN ? size - SHOWN : 0));
    free(log);
}

static int unnamed_file(void)
{
    char path[] = "/tmp/fitd-test-XXXXXX";
    int file = mkostemp(path, O_APPEND | O_CLOEXEC);
    ck_assert_int_ge(file, 0);
    unlink(path);
    return file;
}

test_service service_spawn(const char *const *flags, int log)
{
    const char *binary = getenv("FITD_BINARY");
    const char *arguments[MAX_FLAGS + 2] = {binary ? binary : "build/fitd"};
    for (size_t i = 0; flags[i]; i++) {
        ck_assert_uint_lt(i, MAX_FLAGS);
        arguments[i + 1] = flags[i];
    }
    test_service service = {.log = log >= 0 ? log : unnamed_file()};
    service.pid = fork();
    if (service.pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(service.log, STDOUT_FILENO);
        dup2(service.log, STDERR_FILENO);
        execv(arguments[0], (char *const *)arguments);
        perror(arguments[0]);
        _exit(127);
    }
    ck_assert_int_gt(service.pid, 0);
    return service;
}

static unsigned port_in_log(const test_service *service)
{
    static const char MEMBER[] = "\"port\":";
    char *log = service_log(service);
    const char *found = strstr(log, MEMBER);
    unsigned port = found && strchr(found, '\n') ? (unsigned)strtoul(found + strlen(MEMBER), NULL, 10) : 0;
    free(log);
    return port;
}

test_service service_start_with(const char *const *flags)
{
    const char *all[MAX_FLAGS + 1] = {"--port", "0"};
    for (size_t i = 0; flags[i]; i++) {
        ck_assert_uint_lt(i + 2, MAX_FLAGS);
        all[i + 2] = flags[i];
    }
    test_service service = service_spawn(all, -1);
    while ((service.port = port_in_log(&service)) == 0) {
        if (waitpid(service.pid, NULL, WNOHANG) != 0) {
            show_log(&service);
            ck_abort_msg("the service ended before it listened");
        }
        usleep(LOOK_MICROSECONDS);
    }
    return service;
}

int service_wait(const test_service *service)
{
    int status;
    ck_assert_int_eq(waitpid(service->pid, &status, 0), service->pid);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void service_stop(test_service *service)
{
    kill(service->pid, SIGINT);
    int status = service_wait(service);
    if (status != 0)
        show_log(service);
    close(service->log);
    ck_assert_msg(status == 0, "the service exited with %d", status);
}
