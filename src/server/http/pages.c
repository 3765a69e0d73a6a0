/* Pages are answered on the network thread, so they do not wait for any job. */
#include "server/http/pages.h"

#include <string.h>

#include "server/http/refusal.h"
#include "server/http/reply.h"
#include "server/process/clock.h"
#include "server/process/system_limits.h"

static bool reply_text(server_exchange *exchange, const char *content_type, const char *text)
{
    reply_headers headers = {0};
    reply_add(&headers, "Content-Type", content_type);
    reply_add(&headers, "Cache-Control", "no-store");
    return reply_bytes(exchange, MHD_HTTP_OK, &headers, text, strlen(text));
}

static bool reply_health(server_exchange *exchange)
{
    return reply_text(exchange, "text/plain; charset=utf-8", "ok\n");
}

static bool reply_readiness(server_exchange *exchange)
{
    if (exchange->server->stage == STAGE_READY)
        return reply_health(exchange);
    refuse_stopped(exchange, STOP_SHUTDOWN);
    return reply_refusal(exchange);
}

/* A replica that lacks memory refuses at once, so a balancer would take it for the least busy. This tells the balancer
 * to prefer the others. While half is free, there is room for any request of which two could run side by side. */
static bool reply_capacity(server_exchange *exchange)
{
    const fitd_budget *budget = &exchange->server->budget;
    if (budget->used <= budget->limit / 2)
        return reply_readiness(exchange);
    refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "memory_full",
           "requests hold more than half of the memory (--max-memory); prefer another replica");
    return reply_refusal(exchange);
}

static void print_state(server_state *server, FILE *file)
{
    queue_load load = queue_load_now(server->queue);
    pthread_mutex_lock(&server->lock);
    size_t connections = server->admitted;
    pthread_mutex_unlock(&server->lock);
    const struct {
        const char *name, *help;
        double value;
    } values[] = {
        {"fitd_ready", "1 while /readyz passes.", server->stage == STAGE_READY},
        {"fitd_slots_busy", "Job slots at work.", (double)load.running},
        {"fitd_slots", "Job slots in all.", (double)load.slots},
        {"fitd_queue_length", "Requests that wait for a job slot.", (double)load.waiting},
        {"fitd_queue_limit", "The value of --queue.", (double)server->config.queue},
        {"fitd_memory_used_bytes", "Memory charged to requests in flight.", (double)server->budget.used},
        {"fitd_memory_limit_bytes", "The value of --max-memory.", (double)server->budget.limit},
        {"fitd_connections", "Open connections.", (double)connections},
        {"fitd_connections_limit", "Connections that may be open.", (double)server->config.max_connections},
        {"fitd_log_lines_dropped_total", "Log lines lost to a slow reader.", (double)log_dropped(server->log)},
        {"process_resident_memory_bytes", "Resident memory.", (double)system_resident_bytes()},
        {"process_cpu_seconds_total", "Processor time used.", clock_seconds(CLOCK_PROCESS_CPUTIME_ID)},
    };
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        metrics_print_value(file, values[i].name, values[i].help, values[i].value);
}

/* The text is not charged to the budget, since metrics matter most when that is spent. */
static bool reply_metrics(server_exchange *exchange)
{
    size_t size;
    FILE *file = open_memstream(&exchange->text, &size);
    if (!file)
        return false;
    metrics_print(&exchange->server->metrics, file);
    print_state(exchange->server, file);
    bool whole = !ferror(file);
    return fclose(file) == 0 && whole && exchange->text &&
           reply_text(exchange, "text/plain; version=0.0.4; charset=utf-8", exchange->text);
}

static bool reply_asset(server_exchange *exchange)
{
    const server_asset *asset = exchange->asset;
    const char *cached = exchange_header(exchange, "If-None-Match");
    bool unchanged = cached && (strstr(cached, asset->etag) || strcmp(cached, "*") == 0);
    reply_headers headers = {0};
    reply_add(&headers, "Content-Type", asset->content_type);
    reply_add(&headers, "ETag", asset->etag);
    reply_add(&headers, "Cache-Control", "no-cache");
    reply_add(&headers, "Content-Security-Policy",
              "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'");
    return reply_bytes(exchange, unchanged ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK, &headers, asset->bytes, asset->size);
}

/* A page of an allowed origin may send any header, such as those of its tracing. */
static bool reply_options(server_exchange *exchange)
{
    reply_headers headers = {0};
    reply_add(&headers, "Allow", exchange->allowed_methods);
    if (exchange->allowed_origin) {
        reply_add(&headers, "Access-Control-Allow-Methods", exchange->allowed_methods);
        reply_add(&headers, "Access-Control-Allow-Headers",
                  exchange_header(exchange, "Access-Control-Request-Headers"));
        reply_add(&headers, "Access-Control-Max-Age", "7200");
    }
    return reply_bytes(exchange, MHD_HTTP_NO_CONTENT, &headers, "", 0);
}

const server_page OPTIONS_PAGE = {"options", reply_options};

bool pages_find(server_exchange *exchange, const char *path)
{
    static const server_page ASSET_PAGE = {"file", reply_asset};
    static const server_page PAGES[] = {
        {"/healthz", reply_health},
        {"/readyz", reply_readiness},
        {"/readyz/capacity", reply_capacity},
        {"/metrics", reply_metrics},
    };
    for (size_t i = 0; i < sizeof PAGES / sizeof *PAGES; i++)
        if (strcmp(path, PAGES[i].name) == 0)
            exchange->page = &PAGES[i];
    for (const server_asset *asset = SERVER_ASSETS; asset->path && !exchange->page; asset++) {
        if (strcmp(path, asset->path) == 0) {
            exchange->page = &ASSET_PAGE;
            exchange->asset = asset;
        }
    }
    return exchange->page;
}
