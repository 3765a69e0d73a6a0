/* Failures as problem documents (RFC 9457). */
#include "api/api.h"
#include "format/json_writer.h"

static const struct {
    unsigned http_status;
    const char *code; /* for a failure that has none of its own */
} MEANINGS[] = {
    [FITD_OK] = {200, "ok"},
    [FITD_MALFORMED] = {400, "malformed"},
    [FITD_UNSUPPORTED] = {415, "unsupported"},
    [FITD_TOO_LARGE] = {413, "too_large"},
    [FITD_UNUSABLE] = {422, "unusable"},
    [FITD_BUSY] = {503, "busy"},
    [FITD_CANCELLED] = {503, "cancelled"},
};

/* A problem without a `type` has its status's phrase as its title. */
static const struct {
    unsigned http_status;
    const char *phrase;
} TITLES[] = {
    {400, "Bad Request"},
    {401, "Unauthorized"},
    {404, "Not Found"},
    {405, "Method Not Allowed"},
    {413, "Content Too Large"},
    {415, "Unsupported Media Type"},
    {422, "Unprocessable Content"},
    {431, "Request Header Fields Too Large"},
    {503, "Service Unavailable"},
    {504, "Gateway Timeout"},
};

/* Every byte of the texts may need an escape of six. */
_Static_assert(6 * (FITD_TEXT_SIZE + 2 * FITD_NAME_SIZE) + 1024 <= API_PROBLEM_SIZE, "a problem always fits");

unsigned api_http_status(fitd_status status)
{
    return MEANINGS[status].http_status;
}

const char *api_error_code(const fitd_error *error)
{
    return error->code ? error->code : MEANINGS[error->status].code;
}

static const char *title_of(unsigned http_status)
{
    for (size_t i = 0; i < sizeof TITLES / sizeof *TITLES; i++)
        if (TITLES[i].http_status == http_status)
            return TITLES[i].phrase;
    return "Error";
}

size_t api_problem(const fitd_error *error, unsigned http_status, char text[API_PROBLEM_SIZE])
{
    output out = output_open_fixed(text, API_PROBLEM_SIZE - 1);
    json_begin_object(&out, NULL);
    json_put_text(&out, "title", title_of(http_status));
    json_put_count(&out, "status", http_status);
    json_put_text(&out, "code", api_error_code(error));
    json_put_text(&out, "detail", error->detail);
    if (*error->field)
        json_put_text(&out, "field", error->field);
    if (error->row != FITD_NONE)
        json_put_count(&out, "row", error->row);
    if (error->line != FITD_NONE)
        json_put_count(&out, "line", error->line);
    if (*error->column_name)
        json_put_text(&out, "column", error->column_name);
    else if (error->column != FITD_NONE)
        json_put_count(&out, "column", error->column);
    json_end_object(&out);
    *out.at = '\0';
    return (size_t)(out.at - text);
}
