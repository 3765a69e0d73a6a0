/* Words for missing cells, and numbers with signs, units and grouped digits. A formatted number is rewritten as a plain
 * one and then read like any other, so both give the same double. */
#include "format/cell_text.h"

#include "format/number_text.h"

enum { LONGEST_FORMATTED = 96 };

#define COUNT(array) (sizeof(array) / sizeof *(array))

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_run_of(span text, char byte)
{
    size_t same = 0;
    while (same < text.size && text.bytes[same] == byte)
        same++;
    return same > 0 && same == text.size;
}

static double cell_of_word(span text)
{
    static const char *const MISSING[] = {"", "NA", "NaN", "N/A", "#N/A", "null", "-nan", "<NA>"};
    static const char *const INFINITE[] = {"inf", "-inf", "+inf", "infinity", "-infinity", "+infinity"};
    if (is_run_of(text, '?') || is_run_of(text, '.'))
        return cell_missing();
    if (is_run_of(text, '*'))
        return cell_tagged(TABLE_TEXT | CELL_STARS_BIT);
    if (text.size > 0 && !strchr("nN#-+<iItTfF", text.bytes[0]))
        return cell_text();
    if (span_is_like(text, "true") || span_is_like(text, "false"))
        return cell_truth_word(span_is_like(text, "true"));
    for (size_t i = 0; i < COUNT(MISSING); i++)
        if (span_is_like(text, MISSING[i]))
            return cell_missing();
    for (size_t i = 0; i < COUNT(INFINITE); i++)
        if (span_is_like(text, INFINITE[i]))
            return cell_number(INFINITY);
    return cell_text();
}

static bool read_whole(span text, char mark, double *value)
{
    return text.size > 0 && number_read(text.bytes, span_end(text), mark, value) == span_end(text);
}

double cell_read_plain(span text)
{
    double value;
    return read_whole(text, '.', &value) ? cell_number(value) : cell_of_word(text);
}

static unsigned clue_of_either(span number, bool point)
{
    return (point ? CLUE_EITHER_POINT : CLUE_EITHER_COMMA) | (span_end(number)[-1] == '0' ? CLUE_LAST_ZERO : 0);
}

unsigned cell_clues_of_plain(span number, char mark)
{
    const char *digits = number.bytes + (number.bytes[0] == '-' || number.bytes[0] == '+'), *end = span_end(number);
    const char *at = digits;
    while (at < end && is_digit(*at))
        at++;
    if (at == end || *at != mark)
        return CLUE_BARE | CLUE_WHOLE;
    bool groups_too = at > digits && at - digits <= 3 && *digits != '0' && end - at == 4 && is_digit(at[1]) &&
                      is_digit(at[2]) && is_digit(at[3]);
    return CLUE_BARE | (groups_too ? clue_of_either(number, mark == '.') : mark == '.' ? CLUE_POINT : CLUE_COMMA);
}

/* Removes `affix` from the text's start, or from its end. */
static inline bool take(span *text, const char *affix, bool from_end)
{
    if (text->size == 0 || (!from_end && text->bytes[0] != affix[0]))
        return false;
    size_t size = strlen(affix);
    if (text->size < size || memcmp(from_end ? span_end(*text) - size : text->bytes, affix, size) != 0)
        return false;
    *text = (span){text->bytes + (from_end ? 0 : size), text->size - size};
    return true;
}

static bool take_any(span *text, const char *const *affixes, size_t count, bool from_end)
{
    for (size_t i = 0; i < count; i++)
        if (take(text, affixes[i], from_end))
            return true;
    return false;
}

/* What may stand between groups of digits, other than the mark that is not the decimal one. The first four are the
 * plain, no-break, narrow no-break and thin spaces. */
static const char *const GAPS[] = {" ", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", "'", "’"};
enum { SPACES = 4 };

typedef struct sign_and_unit {
    unsigned unit; /* its clue, or 0 */
    bool has_sign, negative;
} sign_and_unit;

static bool take_unit(span *text, bool from_end, sign_and_unit *found)
{
    /* In the order of their clues. */
    static const char *const UNITS[] = {"%", "$", "£", "€",  "¥",  "₹",  "₩",  "₽",  "₺",   "₪",   "₫",   "₴",
                                        "₱", "₦", "฿", "￥", "R$", "zł", "Kč", "kr", "CHF", "EUR", "USD", "GBP"};
    bool danish = !found->unit && take(text, "kr.", from_end);
    for (size_t i = COUNT(UNITS); !found->unit && i-- > 0;) {
        if (danish ? strcmp(UNITS[i], "kr") == 0 : take(text, UNITS[i], from_end)) {
            found->unit = (unsigned)CLUE_PERCENT << i;
            return true;
        }
    }
    return false;
}

/* A minus before or after, a plus before, or an accountant's brackets. */
static bool take_sign(span *text, sign_and_unit *found)
{
    static const char *const MINUSES[] = {"-", "−", "–"};
    if (found->has_sign || text->size < 2)
        return false;
    bool bracketed = text->bytes[0] == '(' && span_end(*text)[-1] == ')';
    if (bracketed)
        *text = (span){text->bytes + 1, text->size - 2};
    found->negative = bracketed || take_any(text, MINUSES, COUNT(MINUSES), false) || take(text, "-", true);
    found->has_sign = found->negative || take(text, "+", false);
    return found->has_sign;
}

/* Takes one sign and one unit, in either order, off the ends of a number. */
static sign_and_unit strip_affixes(span *text)
{
    sign_and_unit found = {0};
    while (text->size > 0) {
        bool at_start = !is_digit(text->bytes[0]), at_end = !is_digit(span_end(*text)[-1]);
        bool taken = (at_start || at_end) && take_sign(text, &found);
        taken = taken || (at_start && (take_any(text, GAPS, SPACES, false) || take_unit(text, false, &found)));
        taken = taken || (at_end && (take_any(text, GAPS, SPACES, true) || take_unit(text, true, &found)));
        if (!taken)
            break;
    }
    return found;
}

static size_t leading_digits(span text)
{
    size_t count = 0;
    while (count < text.size && is_digit(text.bytes[count]))
        count++;
    return count;
}

/* Reads an unsigned number whose whole part may be in groups: 1,234,567 or, as in India, 12,34,567. */
static bool read_grouped(span text, char mark, double *value)
{
    char plain[LONGEST_FORMATTED];
    size_t used = leading_digits(text), group = 3;
    if (text.size == 0 || (used == 0 && text.bytes[0] != mark))
        return false;
    memcpy(plain, text.bytes, used);
    span rest = span_between(text.bytes + used, span_end(text)), first_gap = {0};
    for (bool may_group = used >= 1 && used <= 3 && text.bytes[0] != '0'; may_group;) {
        const char *before = rest.bytes;
        if (rest.size == 0 || *before == mark ||
            !(take(&rest, mark == '.' ? "," : ".", false) || take_any(&rest, GAPS, COUNT(GAPS), false)))
            break;
        span gap = span_between(before, rest.bytes);
        first_gap = first_gap.size ? first_gap : gap;
        group = leading_digits(rest);
        if (!span_equal(gap, first_gap) || (group != 3 && (group != 2 || *before != ',')))
            return false;
        memcpy(plain + used, rest.bytes, group);
        used += group;
        rest = span_between(rest.bytes + group, span_end(rest));
    }
    if (first_gap.size > 0 && (group != 3 || (rest.size > 0 && rest.bytes[0] != mark)))
        return false;
    memcpy(plain + used, rest.bytes, rest.size);
    return read_whole((span){plain, used + rest.size}, mark, value);
}

/* Most text is turned away here, at little cost. */
static bool may_be_number(span text)
{
    enum { MOST_LETTERS = 4 }; /* a currency's code and an exponent */
    size_t digits = 0, letters = 0;
    for (size_t i = 0; i < text.size && text.size <= LONGEST_FORMATTED && letters <= MOST_LETTERS; i++) {
        digits += is_digit(text.bytes[i]);
        letters += (unsigned)((text.bytes[i] | ' ') - 'a') < 26;
    }
    return digits > 0 && letters <= MOST_LETTERS;
}

/* A spreadsheet's accounting format shows 0 as a currency and a dash. Returns the currency's clue, or else 0. */
static unsigned currency_of_dash(span text)
{
    enum { LONGEST = 12 };
    if (text.size < 2 || text.size > LONGEST || (text.bytes[0] != '-' && span_end(text)[-1] != '-'))
        return 0;
    sign_and_unit found = strip_affixes(&text);
    return text.size == 0 ? found.unit & CLUE_CURRENCIES : 0;
}

double cell_read_formatted(span text, char mark, unsigned *clues)
{
    double value, with_point = 0, with_comma = 0;
    if (read_whole(text, mark, &value)) {
        *clues = cell_clues_of_plain(text, mark);
        return cell_number(value);
    }
    if (!may_be_number(text)) {
        *clues = currency_of_dash(text);
        if (*clues)
            return cell_number(0);
        value = cell_of_word(text);
        *clues = cell_kind(value) == TABLE_TEXT ? CLUE_WORD : 0;
        return value;
    }
    sign_and_unit found = strip_affixes(&text);
    bool point = read_grouped(text, '.', &with_point), comma = read_grouped(text, ',', &with_comma);
    if (!point && !comma) {
        *clues = CLUE_WORD;
        return cell_text();
    }
    *clues = found.unit ? found.unit : CLUE_BARE;
    if (point && comma)
        *clues |= with_point == with_comma ? CLUE_WHOLE : clue_of_either(text, with_point < with_comma);
    else
        *clues |= point ? CLUE_POINT : CLUE_COMMA;
    if (!(mark == '.' ? point : comma))
        return cell_tagged(TABLE_TEXT | CELL_OTHER_MARK_BIT);
    value = mark == '.' ? with_point : with_comma;
    return cell_number(found.negative ? -value : value);
}
