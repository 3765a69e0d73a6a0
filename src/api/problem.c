/* Failures as problem documents (RFC 9457). */
#include <cjson/cJSON.h>

#include "api/api.h"
#include "format/number_text.h"
#include "format/text.h"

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
    {403, "Forbidden"},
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

enum { MOST_MEMBERS = 8 };

/* The nodes and their texts are on the stack, since the problem may be that there is no memory. */
typedef struct problem {
    cJSON object, members[MOST_MEMBERS];
    char values[MOST_MEMBERS][TEXT_MOST_GROWTH * FITD_TEXT_SIZE];
    size_t count;
} problem;

/* Returns the room for the member's text. */
static char *add_member(problem *self, const char *key, int type)
{
    cJSON *member = &self->members[self->count];
    *member = (cJSON){.type = type, .valuestring = self->values[self->count++]};
    cJSON_AddItemToObjectCS(&self->object, key, member);
    return member->valuestring;
}

static void add_text(problem *self, const char *key, const char *text)
{
    text_copy_valid(add_member(self, key, cJSON_String), sizeof *self->values, span_of(text));
}

static void add_count(problem *self, const char *key, size_t count)
{
    if (count != FITD_NONE)
        *number_print_integer(add_member(self, key, cJSON_Raw), (int64_t)count) = '\0';
}

size_t api_problem(const fitd_error *error, unsigned http_status, char text[API_PROBLEM_SIZE])
{
    problem self = {.object.type = cJSON_Object};
    add_text(&self, "title", title_of(http_status));
    add_count(&self, "status", http_status);
    add_text(&self, "code", api_error_code(error));
    add_text(&self, "detail", error->detail);
    if (*error->field)
        add_text(&self, "field", error->field);
    add_count(&self, "row", error->row);
    add_count(&self, "line", error->line);
    if (*error->column_name)
        add_text(&self, "column", error->column_name);
    else
        add_count(&self, "column", error->column);
    cJSON_PrintPreallocated(&self.object, text, API_PROBLEM_SIZE, false);
    return strlen(text);
}
