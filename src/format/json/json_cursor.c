/* JSON's grammar (RFC 8259): strings, words and whole values. cJSON decodes the strings that hold escapes. */
#include "format/json/json_cursor.h"

#include <cjson/cJSON.h>
#include <ctype.h>

#include "format/number_text.h"
#include "format/text.h"
#include "table/refuse.h"
#include "table/source.h"

bool json_expected(json_cursor *cursor, const char *what)
{
    enum { QUOTED = 24 };
    size_t line = table_line_at(cursor->document, cursor->at);
    span rest = span_between(cursor->at, span_end(cursor->document));
    const char *subject = cursor->field ? cursor->field : "the body";
    if (fitd_failed(cursor->run))
        return false;
    if (rest.size == 0)
        fitd_fail_as(cursor->run, FITD_MALFORMED, "malformed_json", cursor->field,
                     "%s is not well-formed JSON: it ends where %s should follow", subject, what);
    else
        fitd_fail_as(cursor->run, FITD_MALFORMED, "malformed_json", cursor->field,
                     "%s is not well-formed JSON: at byte %zu, on line %zu, %s should stand in place of `%s`", subject,
                     cursor->document.size - rest.size, line, what, span_show(text_prefix(rest, QUOTED)).text);
    fitd_locate(cursor->run, FITD_NONE, line, FITD_NONE);
    return false;
}

enum { UNIT_SIZE = 6 }; /* of an escape such as \u00e9 */

static bool is_unit(const char *at, const char *end)
{
    bool valid = end - at >= UNIT_SIZE && at[0] == '\\' && at[1] == 'u';
    for (size_t i = 2; valid && i < UNIT_SIZE; i++)
        valid = isxdigit((unsigned char)at[i]);
    return valid;
}

/* Whether a unit is a surrogate whose second digit is one of `digits`. */
static bool is_surrogate(const char *unit, const char *digits)
{
    return (unit[2] == 'd' || unit[2] == 'D') && strchr(digits, unit[3]);
}

/* The length of the escape whose backslash is at `at`, or 0 if it is not a valid one. cJSON cannot be the judge: it
 * takes \uzzzz for a NUL, and fails in one way for bad text and for want of memory. */
static size_t escape_size(const char *at, const char *end)
{
    static const char LETTERS[] = "\"\\/bfnrt", HIGH[] = "89abAB", LOW[] = "cdefCDEF";
    if (!is_unit(at, end))
        return end - at > 1 && memchr(LETTERS, at[1], sizeof LETTERS - 1) ? 2 : 0;
    if (is_surrogate(at, HIGH))
        return is_unit(at + UNIT_SIZE, end) && is_surrogate(at + UNIT_SIZE, LOW) ? 2 * UNIT_SIZE : 0;
    return is_surrogate(at, LOW) ? 0 : UNIT_SIZE;
}

/* The charge is for cJSON's own copy, of which there is one at a time. */
static bool grow_scratch(json_cursor *cursor, size_t size)
{
    if (size <= cursor->scratch_size)
        return true;
    if (fitd_charge(cursor->run, size - cursor->scratch_size) != FITD_OK)
        return false;
    fitd_free(cursor->scratch);
    cursor->scratch = fitd_alloc(cursor->run, size, 1);
    cursor->scratch_size = cursor->scratch ? size : 0;
    return cursor->scratch != NULL;
}

/* Decodes a checked string, which is never longer than its source. cJSON gives no length, so the end is found by
 * passing the `nuls` NULs that the string holds. */
static bool unescape(json_cursor *cursor, span quoted, size_t nuls, span *text)
{
    if (!grow_scratch(cursor, quoted.size))
        return false;
    cJSON *string = cJSON_ParseWithLength(quoted.bytes, quoted.size);
    if (!string) {
        table_refuse_memory(cursor->run);
        return false;
    }
    size_t size = strlen(string->valuestring);
    for (size_t i = 0; i < nuls; i++)
        size += 1 + strlen(string->valuestring + size + 1);
    *text = (span){memcpy(cursor->scratch, string->valuestring, size), size};
    cJSON_Delete(string);
    return true;
}

bool json_pass_string(json_cursor *cursor, span *text)
{
    const char *begin = cursor->at + 1, *at = begin, *end = cursor->end;
    bool escaped = false;
    size_t nuls = 0;
    unsigned all_bits = 0;
    while (at < end && *at != '"' && (unsigned char)*at >= ' ') {
        if (*at != '\\') {
            all_bits |= (unsigned char)*at++;
            continue;
        }
        size_t size = escape_size(at, end);
        if (size == 0)
            break;
        escaped = true;
        nuls += size == UNIT_SIZE && memcmp(at, "\\u0000", UNIT_SIZE) == 0;
        at += size;
    }
    cursor->at = at;
    if (at == end || *at != '"')
        return json_expected(cursor, at < end && *at == '\\' ? "a valid escape" : "a closing quote");
    cursor->at++;
    span raw = span_between(begin, at);
    if (all_bits >= 0x80 && text_check(cursor->run, raw, cursor->document, cursor->field) != FITD_OK)
        return false;
    if (text)
        *text = raw;
    return !text || !escaped || unescape(cursor, span_between(begin - 1, cursor->at), nuls, text);
}

bool json_pass_name(json_cursor *cursor, span *name)
{
    if (json_peek(cursor) != '"')
        return json_expected(cursor, "a name in double quotes");
    if (!json_pass_string(cursor, name))
        return false;
    if (json_peek(cursor) != ':')
        return json_expected(cursor, "a colon");
    cursor->at++;
    return true;
}

bool json_keep_text(json_cursor *cursor, span *text)
{
    if (text->bytes == cursor->scratch)
        text->bytes = span_copy(cursor->run, *text);
    return text->bytes != NULL;
}

static bool pass_scalar(json_cursor *cursor)
{
    static const char *const WORDS[] = {"null", "true", "false", "NaN", "Infinity", "-Infinity"};
    double number;
    const char *after = number_read_json(cursor->at, cursor->end, &number);
    for (size_t i = 0; !after && i < sizeof WORDS / sizeof *WORDS; i++) {
        size_t size = strlen(WORDS[i]);
        if ((size_t)(cursor->end - cursor->at) >= size && memcmp(cursor->at, WORDS[i], size) == 0)
            after = cursor->at + size;
    }
    if (!after)
        return json_expected(cursor, "a value");
    cursor->at = after;
    return true;
}

bool json_pass_value(json_cursor *cursor, size_t depth)
{
    char first = json_peek(cursor);
    if (first == '"')
        return json_pass_string(cursor, NULL);
    if (first != '[' && first != '{')
        return pass_scalar(cursor);
    if (depth == JSON_MAX_DEPTH) {
        fitd_fail_as(cursor->run, FITD_MALFORMED, "malformed_json", cursor->field,
                     "the JSON is nested deeper than the %d levels allowed", JSON_MAX_DEPTH);
        return false;
    }
    for (size_t i = 0; json_next(cursor, i, first == '[' ? ']' : '}'); i++)
        if ((first == '{' && !json_pass_name(cursor, NULL)) || !json_pass_value(cursor, depth + 1))
            return false;
    return !fitd_failed(cursor->run);
}

bool json_pass_end(json_cursor *cursor)
{
    json_peek(cursor);
    return cursor->at == cursor->end || json_expected(cursor, "nothing more");
}
