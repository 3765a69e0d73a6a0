/* Just enough of an HTTP client to read a reply from a socket. */
#include "support/http_wire.h"

#include <arpa/inet.h>
#include <check.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE_SIZE = 1024, BLOCK_SIZE = 1 << 16 };

int wire_try_open(const test_service *service)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(service->port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int wire = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert_int_ge(wire, 0);
    if (connect(wire, (struct sockaddr *)&address, sizeof address) == 0)
        return wire;
    close(wire);
    return -1;
}

int wire_open(const test_service *service)
{
    int wire = wire_try_open(service);
    ck_assert_msg(wire >= 0, "cannot connect to the service");
    return wire;
}

bool wire_send_bytes(int wire, const char *bytes, size_t size)
{
    return send(wire, bytes, size, MSG_NOSIGNAL) == (ssize_t)size;
}

bool wire_send(int wire, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    ck_assert_int_ge(size, 0);
    bool sent = wire_send_bytes(wire, text, (size_t)size);
    free(text);
    return sent;
}

int wire_post(const test_service *service, const char *path, const char *headers, const char *body)
{
    int wire = wire_open(service);
    wire_send(wire, "POST %s HTTP/1.1\r\nHost: fitd\r\n%sContent-Length: %zu\r\n\r\n%s", path, headers, strlen(body),
              body);
    return wire;
}

/* Takes nothing from the socket past the line's end, and leaves that end out. */
static bool read_line(int wire, char line[LINE_SIZE])
{
    for (size_t size = 0; size < LINE_SIZE && recv(wire, &line[size], 1, 0) == 1; size++) {
        if (size > 0 && line[size] == '\n') {
            line[size - 1] = '\0';
            return true;
        }
    }
    return false;
}

static bool read_bytes(int wire, size_t size, FILE *into)
{
    char block[BLOCK_SIZE];
    for (ssize_t got; size > 0; size -= (size_t)got) {
        if ((got = recv(wire, block, size < sizeof block ? size : sizeof block, 0)) <= 0)
            return false;
        fwrite(block, 1, (size_t)got, into);
    }
    return true;
}

static bool read_head(int wire, FILE *into)
{
    char line[LINE_SIZE];
    do {
        if (!read_line(wire, line))
            return false;
        fwrite(line, 1, strlen(line) + 1, into);
    } while (*line);
    return true;
}

static bool read_body(int wire, const http_reply *reply, FILE *into)
{
    const char *length = http_header(reply, "Content-Length");
    if (!http_header(reply, "Transfer-Encoding"))
        return !length || read_bytes(wire, strtoul(length, NULL, 10), into);
    char line[LINE_SIZE];
    for (size_t size = 1; size > 0;)
        if (!read_line(wire, line) || !read_bytes(wire, size = strtoul(line, NULL, 16), into) || !read_line(wire, line))
            return false;
    return true;
}

http_reply wire_reply(int wire)
{
    http_reply reply = {0};
    FILE *headers = open_memstream(&reply.headers, &reply.headers_size);
    bool whole = read_head(wire, headers);
    fclose(headers);
    FILE *body = open_memstream(&reply.body, &reply.body_size);
    whole = whole && read_body(wire, &reply, body);
    fclose(body);
    if (!whole)
        return reply;
    reply.status = strtol(reply.headers + strlen("HTTP/1.1"), NULL, 10);
    const char *type = http_header(&reply, "Content-Type");
    if (type && strstr(type, "problem+json"))
        reply.json = cJSON_Parse(reply.body);
    return reply;
}

void wire_assert_problem(int wire, long status, const char *code)
{
    http_reply reply = wire_reply(wire);
    assert_problem(&reply, status, code);
    if (status == 503)
        ck_assert_pstr_eq(http_header(&reply, "Retry-After"), "1");
    http_free(&reply);
    close(wire);
}

bool wire_stirs(int wire, int milliseconds)
{
    return poll(&(struct pollfd){.fd = wire, .events = POLLIN}, 1, milliseconds) > 0;
}

size_t wire_drain(int wire)
{
    char block[BLOCK_SIZE];
    size_t total = 0;
    for (ssize_t got; (got = recv(wire, block, sizeof block, 0)) > 0;)
        total += (size_t)got;
    return total;
}
