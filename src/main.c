/* The program: runs a command, or reads its settings, serves until a signal comes, and stops.
 *
 * SIGTERM drains first, as a rolling restart needs. SIGINT, or a second signal, stops at once. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"
#include "fitd/pool.h"
#include "server/process/system_limits.h"
#include "server/server.h"

/* OpenBLAS starts threads before main, and a signal may land on any of them. So a handler passes it down a pipe. */
static int signal_pipe[2];

static void pass_signal(int number)
{
    int saved = errno;
    char byte = (char)number;
    ssize_t written = write(signal_pipe[1], &byte, 1);
    (void)written;
    errno = saved;
}

static bool catch_signals(void)
{
    struct sigaction pass = {.sa_handler = pass_signal, .sa_flags = SA_RESTART}, ignore = {.sa_handler = SIG_IGN};
    return pipe2(signal_pipe, O_CLOEXEC) == 0 && sigaction(SIGTERM, &pass, NULL) == 0 &&
           sigaction(SIGINT, &pass, NULL) == 0 && sigaction(SIGPIPE, &ignore, NULL) == 0;
}

/* Waits in poll, because ThreadSanitizer holds a handler back for as long as its thread is in read. */
static int next_signal(void)
{
    while (poll(&(struct pollfd){.fd = signal_pipe[0], .events = POLLIN}, 1, -1) < 0)
        continue;
    char byte;
    return read(signal_pipe[0], &byte, 1) == 1 ? byte : SIGINT;
}

static int serve(const server_config *config)
{
    char error[CONFIG_ERROR_SIZE] = "cannot catch signals";
    system_give_large_blocks_back();
    const char *unusable = fitd_init();
    server_state *server = !unusable && catch_signals() ? server_start(config, STDERR_FILENO, error) : NULL;
    if (!server) {
        fprintf(stderr, "fitd: %s\n", unusable ? unusable : error);
        return EXIT_FAILURE;
    }
    if (next_signal() == SIGTERM)
        server_drain(server, signal_pipe[0]);
    server_stop(server);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc > 1 && argv[1][0] != '-')
        return cli_main(argc, argv);
    server_config config;
    char error[CONFIG_ERROR_SIZE];
    switch (config_read(&config, argc, argv, error)) {
    case CONFIG_SERVE:
        return serve(&config);
    case CONFIG_HELP:
        config_print_help(stdout);
        cli_print_commands(stdout);
        return EXIT_SUCCESS;
    case CONFIG_VERSION:
        puts("fitd " FITD_VERSION);
        return EXIT_SUCCESS;
    case CONFIG_WRONG:
        break;
    }
    fprintf(stderr, "fitd: %s\nSee fitd --help.\n", error);
    return CLI_WRONG_USE;
}
