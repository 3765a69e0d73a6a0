/* Charsets by iconv, UTF-8 by libunistring, and cutting text into pieces of whole lines. */
#include "format/text.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <unistr.h>

#include "table/refuse.h"

span text_without_mark(span text)
{
    static const char MARK[] = "\xEF\xBB\xBF";
    while (span_starts_like(text, MARK))
        text = span_between(text.bytes + strlen(MARK), span_end(text));
    return text;
}

span text_prefix(span text, size_t size)
{
    if (text.size <= size)
        return text;
    while (size > 0 && ((unsigned char)text.bytes[size] & 0xC0) == 0x80)
        size--;
    return (span){text.bytes, size};
}

static fitd_status convert(fitd_run *run, iconv_t converter, const char *charset, const char *field, span *text)
{
    enum { STEP = 1 << 20, LONGEST_CHARACTER = 64 };
    char *from = (char *)text->bytes, *converted = NULL;
    size_t left = text->size, used = 0, room = 0;
    for (bool flushed = false; !flushed && fitd_check(run) == FITD_OK;) {
        if (room - used < LONGEST_CHARACTER) {
            room += left + left / 16 + room / 16 + LONGEST_CHARACTER;
            converted = fitd_resize(run, converted, room, 1);
            if (!converted)
                break;
        }
        char *to = converted + used;
        size_t space = room - used < STEP ? room - used : STEP;
        flushed = left == 0;
        bool stuck = iconv(converter, flushed ? NULL : &from, &left, &to, &space) == (size_t)-1 && errno != E2BIG;
        used = (size_t)(to - converted);
        if (stuck)
            return fitd_fail_as(run, FITD_MALFORMED, "malformed_text", field,
                                "byte %zu is not valid in the charset %s; declare the true one, or send UTF-8",
                                text->size - left, charset);
    }
    *text = (span){converted, used};
    return fitd_status_of(run);
}

/* iconv would take what follows a slash as an order, such as //IGNORE, and a name without letters as the locale's. */
static bool is_plain_name(const char *name)
{
    return isalnum((unsigned char)name[0]) && !strpbrk(name, "/,");
}

fitd_status text_decode(fitd_run *run, span charset, const char *field, span *text)
{
    if (charset.size == 0 && (span_starts_like(*text, "\xFF\xFE") || span_starts_like(*text, "\xFE\xFF")))
        charset = span_of(text->bytes[0] == '\xFF' ? "UTF-16LE" : "UTF-16BE"); /* these keep the mark */
    if (charset.size > 0 && !span_is_like(charset, "utf-8") && !span_is_like(charset, "utf8")) {
        span_shown name = span_show(charset);
        iconv_t converter = iconv_open("UTF-8", is_plain_name(name.text) ? name.text : "unknown");
        if ((intptr_t)converter == -1 && errno != EINVAL)
            return table_refuse_memory(run);
        if ((intptr_t)converter == -1)
            return fitd_fail_as(run, FITD_UNSUPPORTED, "unsupported_charset", field,
                                "the charset \"%s\" is not known; send UTF-8", name.text);
        convert(run, converter, name.text, field, text);
        iconv_close(converter);
    }
    return fitd_status_of(run);
}

/* The loops over a STRETCH have a fixed length, and sums that fit a byte, so that the compiler uses vectors. */
enum { STRETCH = 128 };

/* The length of a start of the text that is sure to be ASCII without a NUL. */
static size_t plain_prefix(span text)
{
    size_t done = 0;
    for (; done + STRETCH <= text.size; done += STRETCH) {
        unsigned char unusual = 0;
        for (size_t i = 0; i < STRETCH; i++)
            unusual |= (signed char)text.bytes[done + i] <= 0;
        if (unusual)
            break;
    }
    return done;
}

static bool has_odd_quotes(span text)
{
    size_t done = 0;
    unsigned char quotes = 0;
    for (; done + STRETCH <= text.size; done += STRETCH)
        for (size_t i = 0; i < STRETCH; i++)
            quotes += text.bytes[done + i] == '"';
    for (; done < text.size; done++)
        quotes += text.bytes[done] == '"';
    return quotes % 2;
}

fitd_status text_check(fitd_run *run, span text, span document, const char *field)
{
    size_t plain = plain_prefix(text), size = text.size - plain;
    if (size == 0)
        return FITD_OK;
    const char *rest = text.bytes + plain, *nul = memchr(rest, '\0', size);
    const char *bad = (const char *)u8_check((const uint8_t *)rest, nul ? (size_t)(nul - rest) : size);
    bad = bad ? bad : nul;
    if (!bad)
        return FITD_OK;
    size_t line = table_line_at(document, bad);
    fitd_fail_as(
        run, FITD_MALFORMED, "malformed_text", field,
        "line %zu is not UTF-8 text: it has the byte 0x%02X; save the file as UTF-8, or declare its charset, as "
        "in Content-Type: text/csv; charset=%s",
        line, (unsigned char)*bad, nul ? "utf-16" : "windows-1252");
    return fitd_locate(run, FITD_NONE, line, FITD_NONE);
}

span text_copy_valid(char *to, size_t room, span text)
{
    enum { LONGEST_CHARACTER = 4 };
    size_t used = 0, done = 0;
    while (done < text.size && text.bytes[done] != '\0' && used + LONGEST_CHARACTER < room) {
        ucs4_t character;
        done += (size_t)u8_mbtouc(&character, (const uint8_t *)text.bytes + done, text.size - done);
        used += (size_t)u8_uctomb((uint8_t *)to + used, character, LONGEST_CHARACTER);
    }
    to[used] = '\0';
    return span_between(text.bytes + done, span_end(text));
}

const char *text_line_end(const char *at, const char *end)
{
    while (at < end && !text_ends_line(*at))
        at++;
    return at;
}

const char *text_next_line(const char *at, const char *end)
{
    at = text_line_end(at, end);
    return end - at >= 2 && at[0] == '\r' && at[1] == '\n' ? at + 2 : at + (at < end);
}

const char *text_after_lines(span text, size_t count)
{
    const char *at = text.bytes;
    for (size_t i = 0; i < count && at < span_end(text); i++)
        at = text_next_line(at, span_end(text));
    return at;
}

const char *text_before_lines(span text, size_t count)
{
    const char *at = count > 0 ? span_end(span_trim(text)) : span_end(text);
    for (size_t i = 0; i < count && at > text.bytes; i++) {
        at -= i > 0 ? 1 + (at - text.bytes >= 2 && at[-2] == '\r' && at[-1] == '\n') : 0;
        while (at > text.bytes && !text_ends_line(at[-1]))
            at--;
    }
    return at;
}

typedef struct cutting {
    table_source *source;
    bool *odd_quotes; /* for each piece, or NULL */
} cutting;

static fitd_status survey_piece(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scratch;
    const cutting *work = context;
    table_piece *piece = &work->source->pieces[index];
    piece->rows = span_line_ends(piece->text) + !text_ends_line(span_end(piece->text)[-1]);
    if (work->odd_quotes)
        work->odd_quotes[index] = has_odd_quotes(piece->text);
    return text_check(scope, piece->text, work->source->document, "data");
}

/* Joins the pieces that a quoted cell runs across. A lone quote, as in 5" pipe, would join all that follows it, so
 * pieces are joined only if the quote closes within LONGEST_RUN of them. */
static void join_within_quotes(table_source *source, const bool *odd_quotes)
{
    enum { LONGEST_RUN = 16 };
    size_t kept = 0;
    for (size_t first = 0, last; first < source->piece_count; first = last + 1) {
        last = first;
        for (size_t i = first + 1; odd_quotes[first] && last == first && i < source->piece_count; i++) {
            if (odd_quotes[i])
                last = i;
            else if (i == first + LONGEST_RUN)
                break;
        }
        table_piece joined = source->pieces[first];
        for (size_t i = first + 1; i <= last; i++) {
            joined.text.size += source->pieces[i].text.size;
            joined.rows += source->pieces[i].rows;
        }
        source->pieces[kept++] = joined;
    }
    source->piece_count = kept;
}

fitd_status text_cut_lines(fitd_run *run, span text, text_quotes quotes, table_source *source)
{
    size_t most = text.size / TABLE_PIECE_SIZE + 1;
    cutting work = {source, quotes == TEXT_PAIR_QUOTES && most > 1 ? fitd_alloc(run, most, sizeof(bool)) : NULL};
    source->pieces = fitd_alloc(run, most, sizeof *source->pieces);
    source->piece_count = 0;
    for (const char *at = text.bytes, *end = span_end(text), *next; at < end && !fitd_failed(run); at = next) {
        next = end - at > TABLE_PIECE_SIZE ? text_next_line(at + TABLE_PIECE_SIZE, end) : end;
        source->pieces[source->piece_count++] = (table_piece){.text = span_between(at, next)};
    }
    if (!fitd_failed(run) && fitd_parallel(run, source->piece_count, 0, survey_piece, &work) == FITD_OK &&
        work.odd_quotes)
        join_within_quotes(source, work.odd_quotes);
    fitd_free(work.odd_quotes);
    return fitd_status_of(run);
}
