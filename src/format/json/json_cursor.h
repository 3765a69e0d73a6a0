/* A place in JSON text, and the steps that move it on. Every step is strict, and none reads past `end`.
 * A step that returns false has recorded its failure in the run, unless it says otherwise. */
#ifndef FORMAT_JSON_JSON_CURSOR_H
#define FORMAT_JSON_JSON_CURSOR_H

#include "format/json/json.h"

typedef struct json_cursor {
    fitd_run *run;
    const char *at, *end;
    span document;     /* for the line of an error */
    const char *field; /* NULL for the body itself */
    size_t steps;      /* since the start, so as to check for a cancel now and then */
    char *scratch;     /* holds the last string that had escapes */
    size_t scratch_size;
} json_cursor;

static inline json_cursor json_cursor_on(fitd_run *run, span text, span document, const char *field)
{
    return (json_cursor){.run = run, .at = text.bytes, .end = span_end(text), .document = document, .field = field};
}

/* Moves past white space, and returns the next byte without taking it, or NUL at the end. */
static inline char json_peek(json_cursor *cursor)
{
    for (const char *at = cursor->at; at < cursor->end; at++) {
        if (*at > ' ' || (*at != ' ' && *at != '\n' && *at != '\r' && *at != '\t')) {
            cursor->at = at;
            return *at;
        }
    }
    cursor->at = cursor->end;
    return '\0';
}

/* Records that `what` should stand at the cursor. */
bool json_expected(json_cursor *cursor, const char *what);

static inline bool json_step(json_cursor *cursor)
{
    enum { STEPS_BETWEEN_CHECKS = 1 << 14 };
    return ++cursor->steps % STEPS_BETWEEN_CHECKS != 0 || fitd_check(cursor->run) == FITD_OK;
}

/* Walks an array or an object: at its opening bracket for `index` 0, and otherwise after item index − 1. Returns true
 * before another item, and false, with no failure, once it has passed the `closing` bracket. */
static inline bool json_next(json_cursor *cursor, size_t index, char closing)
{
    cursor->at += index == 0;
    char next = json_peek(cursor);
    if (next == closing) {
        cursor->at++;
        return false;
    }
    if (index > 0 && next != ',')
        return json_expected(cursor, closing == ']' ? "a comma or ]" : "a comma or }");
    cursor->at += index > 0;
    return json_step(cursor);
}

/* Passes a string, giving its unescaped text, which lasts until the next string. `text` may be NULL. */
bool json_pass_string(json_cursor *cursor, span *text);

/* Passes a member's name and its colon. */
bool json_pass_name(json_cursor *cursor, span *name);

/* Makes the text that the last of those gave last as long as the run. */
bool json_keep_text(json_cursor *cursor, span *text);

/* Passes any value, checking all of it. `depth` counts the brackets that are open around it. */
bool json_pass_value(json_cursor *cursor, size_t depth);

/* Fails unless only white space is left. */
bool json_pass_end(json_cursor *cursor);

/* Passes an array or an object quickly, looking only at its brackets, quotes and commas. Unless `outline` is NULL, adds
 * to it pieces that hold whole items, without the commas between pieces and with rows counted from 0. */
bool json_pass_container(json_cursor *cursor, json_outline *outline);

#endif
