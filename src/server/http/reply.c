/* Replies as libmicrohttpd takes them, and as bytes where it cannot. */
#include "server/http/reply.h"

#include <string.h>
#include <sys/socket.h>

#include "server/observe/text_buffer.h"

enum {
    STREAM_BLOCK = 32 << 10,
    COPY_BLOCK = 256 << 10, /* few sends, of bytes that are still in the core's cache */
    MOST_PIECES = 1024,     /* libmicrohttpd keeps the list in the connection's memory */
    RAW_HEAD_SIZE = 2048,
};

static const char PROBLEM_TYPE[] = "application/problem+json", RETRY_SECONDS[] = "1";

void reply_add(reply_headers *headers, const char *name, const char *value)
{
    if (!value || !*value || headers->count == REPLY_MAX_HEADERS)
        return;
    headers->list[headers->count].name = name;
    headers->list[headers->count++].value = value;
}

static void add_common(reply_headers *headers, const server_exchange *exchange)
{
    reply_add(headers, "X-Request-Id", exchange->id);
    reply_add(headers, "X-Content-Type-Options", "nosniff");
    if (exchange->server->access.origins[0])
        reply_add(headers, "Vary", "Origin");
    if (exchange->allowed_origin) {
        reply_add(headers, "Access-Control-Allow-Origin", exchange->allowed_origin);
        reply_add(headers, "Timing-Allow-Origin", exchange->allowed_origin);
        reply_add(headers, "Access-Control-Expose-Headers",
                  "Server-Timing, Fitd-Warnings, X-Request-Id, Retry-After, Allow, WWW-Authenticate");
    }
    /* A client that keeps its connection would otherwise go on sending to a replica that is about to stop. */
    if (exchange->server->stage != STAGE_READY || !exchange->admitted)
        reply_add(headers, "Connection", "close");
}

static void add_timing(reply_headers *headers, const server_exchange *exchange)
{
    const server_job *job = &exchange->job;
    if (!exchange->submitted || exchange->phase == PHASE_WORKING)
        return;
    text_buffer timing = buffer_open(headers->timing, sizeof headers->timing);
    buffer_add_thousandths(&timing, "queue;dur=", job->queue_ms);
    buffer_add_thousandths(&timing, ", read;dur=", job->reply.read_ms);
    buffer_add_thousandths(&timing, ", fit;dur=", job->reply.fit_ms);
    buffer_add_thousandths(&timing, ", write;dur=", job->reply.write_ms);
    reply_add(headers, "Server-Timing", headers->timing);
}

static void add_for_status(reply_headers *headers, unsigned status, const char *allowed_methods)
{
    reply_add(headers, "Content-Type", PROBLEM_TYPE);
    if (status == MHD_HTTP_UNAUTHORIZED)
        reply_add(headers, "WWW-Authenticate", "Bearer realm=\"fitd\"");
    if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
        reply_add(headers, "Allow", allowed_methods);
    if (status == MHD_HTTP_SERVICE_UNAVAILABLE)
        reply_add(headers, "Retry-After", RETRY_SECONDS);
}

static bool send_response(server_exchange *exchange, unsigned status, reply_headers *headers,
                          struct MHD_Response *response)
{
    if (!response)
        return false;
    add_common(headers, exchange);
    bool queued = true;
    for (size_t i = 0; queued && i < headers->count; i++)
        queued = MHD_add_response_header(response, headers->list[i].name, headers->list[i].value) == MHD_YES;
    queued = queued && MHD_queue_response(exchange->http, status, response) == MHD_YES;
    MHD_destroy_response(response);
    if (queued)
        exchange->status = status;
    return queued;
}

bool reply_bytes(server_exchange *exchange, unsigned status, reply_headers *headers, const char *bytes, size_t size)
{
    exchange->sent = strcmp(exchange->method, "HEAD") == 0 || status == MHD_HTTP_NOT_MODIFIED ? 0 : size;
    return send_response(exchange, status, headers,
                         MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_PERSISTENT));
}

bool reply_stream(server_exchange *exchange, reply_headers *headers, MHD_ContentReaderCallback reader)
{
    return send_response(exchange, MHD_HTTP_OK, headers,
                         MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK, reader, exchange, NULL));
}

bool reply_refusal(server_exchange *exchange)
{
    reply_headers headers = {0};
    add_for_status(&headers, exchange->status, exchange->allowed_methods);
    add_timing(&headers, exchange);
    return reply_bytes(exchange, exchange->status, &headers, exchange->problem, exchange->problem_size);
}

size_t reply_copy(server_exchange *exchange, char *buffer, size_t size)
{
    struct iovec *current = &exchange->current;
    size_t copied = 0;
    while (copied < size && (current->iov_len > 0 || exchange->piece_count > 0)) {
        if (current->iov_len == 0) {
            *current = *exchange->pieces++;
            exchange->piece_count--;
            continue;
        }
        size_t part = current->iov_len < size - copied ? current->iov_len : size - copied;
        memcpy(buffer + copied, current->iov_base, part);
        *current = (struct iovec){(char *)current->iov_base + part, current->iov_len - part};
        copied += part;
    }
    return copied;
}

static ssize_t read_pieces(void *exchange, uint64_t position, char *buffer, size_t size)
{
    (void)position;
    return (ssize_t)reply_copy(exchange, buffer, size);
}

/* The kernel copies the bytes from where the route wrote them, unless the pieces are too many to list. */
static struct MHD_Response *response_of(server_exchange *exchange, const api_reply *result)
{
    for (size_t i = 0; i < result->piece_count; i++)
        exchange->sent += result->pieces[i].iov_len;
    if (result->piece_count > MOST_PIECES) {
        exchange->pieces = result->pieces;
        exchange->piece_count = result->piece_count;
        return MHD_create_response_from_callback(exchange->sent, COPY_BLOCK, read_pieces, exchange, NULL);
    }
    struct MHD_IoVec pieces[MOST_PIECES];
    for (size_t i = 0; i < result->piece_count; i++)
        pieces[i] = (struct MHD_IoVec){result->pieces[i].iov_base, result->pieces[i].iov_len};
    return MHD_create_response_from_iovec(pieces, (unsigned)result->piece_count, NULL, NULL);
}

bool reply_result(server_exchange *exchange)
{
    const api_reply *result = &exchange->job.reply;
    reply_headers headers = {0};
    reply_add(&headers, "Content-Type", result->content_type);
    reply_add(&headers, "Fitd-Warnings", result->warnings);
    add_timing(&headers, exchange);
    return send_response(exchange, MHD_HTTP_OK, &headers, response_of(exchange, result));
}

static void write_raw(int socket, unsigned status, const reply_headers *headers, const char *body, size_t size)
{
    char head[RAW_HEAD_SIZE];
    size_t used = (size_t)snprintf(head, sizeof head, "HTTP/1.1 %u %s\r\nConnection: close\r\nContent-Length: %zu\r\n",
                                   status, MHD_get_reason_phrase_for(status), size);
    for (size_t i = 0; i < headers->count && used < sizeof head; i++)
        if (strcmp(headers->list[i].name, "Connection") != 0)
            used += (size_t)snprintf(head + used, sizeof head - used, "%s: %s\r\n", headers->list[i].name,
                                     headers->list[i].value);
    struct iovec parts[] = {{head, used}, {"\r\n", 2}, {(void *)body, size}};
    if (used < sizeof head)
        sendmsg(socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 3}, MSG_NOSIGNAL | MSG_DONTWAIT);
}

void reply_raw_refusal(server_exchange *exchange)
{
    reply_headers headers = {0};
    add_for_status(&headers, exchange->status, exchange->allowed_methods);
    add_common(&headers, exchange);
    exchange->sent = exchange->problem_size;
    write_raw(exchange->connection->socket, exchange->status, &headers, exchange->problem, exchange->problem_size);
}

void reply_raw_no_memory(int socket)
{
    static const char PROBLEM[] = "{\"title\":\"Service Unavailable\",\"status\":503,\"code\":\"memory_full\","
                                  "\"detail\":\"the system has no memory to give now; try again shortly\"}";
    reply_headers headers = {0};
    add_for_status(&headers, MHD_HTTP_SERVICE_UNAVAILABLE, NULL);
    write_raw(socket, MHD_HTTP_SERVICE_UNAVAILABLE, &headers, PROBLEM, strlen(PROBLEM));
}
