/* Comparing, trimming, copying and quoting spans of bytes. */
#include "base/span.h"

#include <strings.h>
#include <unistr.h>

bool span_starts_like(span text, const char *prefix)
{
    size_t size = strlen(prefix);
    return text.size >= size && (size == 0 || strncasecmp(text.bytes, prefix, size) == 0);
}

bool span_is_like(span text, const char *word)
{
    return text.size == strlen(word) && span_starts_like(text, word);
}

static bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool is_no_break_space(const char *two_bytes)
{
    return two_bytes[0] == '\xC2' && two_bytes[1] == '\xA0';
}

span span_trim(span text)
{
    while (text.size > 0) {
        const char *end = span_end(text);
        if (is_space(text.bytes[0]))
            text = span_between(text.bytes + 1, end);
        else if (is_space(end[-1]))
            text.size--;
        else if (text.size >= 2 && is_no_break_space(text.bytes))
            text = span_between(text.bytes + 2, end);
        else if (text.size >= 2 && is_no_break_space(end - 2))
            text.size -= 2;
        else
            break;
    }
    return text;
}

static inline unsigned char ends_line(const char *at)
{
    return (at[0] == '\n') | ((at[0] == '\r') & (at[1] != '\n'));
}

size_t span_line_ends(span text)
{
    enum { STRETCH = 128 }; /* a fixed length whose count fits a byte, so that the compiler uses vectors */
    if (text.size == 0)
        return 0;
    size_t last = text.size - 1, done = 0, count = text.bytes[last] == '\n' || text.bytes[last] == '\r';
    for (; done + STRETCH <= last; done += STRETCH) {
        unsigned char here = 0;
        for (size_t i = 0; i < STRETCH; i++)
            here += ends_line(text.bytes + done + i);
        count += here;
    }
    for (; done < last; done++)
        count += ends_line(text.bytes + done);
    return count;
}

char *span_copy(fitd_run *run, span text)
{
    char *copy = fitd_alloc(run, text.size + 1, 1);
    if (!copy)
        return NULL;
    if (text.size > 0)
        memcpy(copy, text.bytes, text.size);
    copy[text.size] = '\0';
    return copy;
}

span_shown span_show(span text)
{
    static const char CUT[] = "…";
    enum { LONGEST_CHARACTER = 4 };
    span_shown shown;
    size_t used = 0, done = 0;
    while (done < text.size && used + LONGEST_CHARACTER + sizeof CUT <= sizeof shown.text) {
        ucs4_t character;
        done += (size_t)u8_mbtouc(&character, (const uint8_t *)text.bytes + done, text.size - done);
        used += (size_t)u8_uctomb((uint8_t *)shown.text + used, character < ' ' ? ' ' : character, LONGEST_CHARACTER);
    }
    shown.text[used] = '\0';
    if (done < text.size)
        memcpy(shown.text + used, CUT, sizeof CUT);
    return shown;
}
