/* JSON's grammar (RFC 8259): strings, words and whole values. */
#include "format/json_cursor.h"

#include <ctype.h>
#include <unistr.h>

#include "format/number_text.h"
#include "format/text.h"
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

/* The UTF-16 unit of an escape such as \u00e9, or −1. */
static int32_t unit_at(const char *at, const char *end)
{
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (size_t i = 2; i < 6; i++) {
        int digit = tolower((unsigned char)at[i]);
        if (!isxdigit(digit))
            return -1;
        unit = 16 * unit + (isdigit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    return unit;
}

/* Reads the escape whose backslash is at `at`, and returns its length, or 0 if it is not a valid one. */
static size_t read_escape(const char *at, const char *end, ucs4_t *character)
{
    static const char LETTERS[] = "\"\\/bfnrt", MEANINGS[] = "\"\\/\b\f\n\r\t";
    const char *letter = end - at > 1 ? memchr(LETTERS, at[1], sizeof LETTERS - 1) : NULL;
    if (letter) {
        *character = (ucs4_t)MEANINGS[letter - LETTERS];
        return 2;
    }
    int32_t first = unit_at(at, end), second = first < 0 ? -1 : unit_at(at + 6, end);
    uint16_t units[] = {(uint16_t)first, (uint16_t)second};
    int used = first < 0 ? -1 : u16_mbtoucr(character, units, second < 0 ? 1 : 2);
    return used < 0 ? 0 : 6 * (size_t)used;
}

/* No escape is shorter than its character, so the text fits in the size of its source. */
static bool unescape(json_cursor *cursor, span *text)
{
    if (cursor->scratch_size < text->size) {
        fitd_free(cursor->scratch);
        cursor->scratch = fitd_alloc(cursor->run, text->size, 1);
        cursor->scratch_size = cursor->scratch ? text->size : 0;
    }
    if (!cursor->scratch)
        return false;
    char *to = cursor->scratch;
    for (const char *at = text->bytes, *end = span_end(*text); at < end;) {
        ucs4_t character = 0;
        if (*at != '\\') {
            *to++ = *at++;
            continue;
        }
        size_t size = read_escape(at, end, &character);
        to += u8_uctomb((uint8_t *)to, character, (ptrdiff_t)size);
        at += size;
    }
    *text = span_between(cursor->scratch, to);
    return true;
}

bool json_pass_string(json_cursor *cursor, span *text)
{
    const char *begin = cursor->at + 1, *at = begin, *end = cursor->end;
    bool escaped = false;
    unsigned all_bits = 0;
    while (at < end && *at != '"' && (unsigned char)*at >= ' ') {
        ucs4_t character;
        size_t size = *at == '\\' ? read_escape(at, end, &character) : 1;
        if (size == 0)
            break;
        escaped |= size > 1;
        all_bits |= (unsigned char)*at;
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
    return !text || !escaped || unescape(cursor, text);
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
