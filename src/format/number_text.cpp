/* Numbers to text and back. fast_float and Dragonbox do the conversions; this file adds JSON's grammar and decides
 * where the decimal point goes. Both are C++ libraries, which is why this one file is C++. */
#include "format/number_text.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

#include <dragonbox/dragonbox.h>
#include <fast_float/fast_float.h>

#define INLINED __attribute__((flatten))

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "eight_digits packs its first digit into the lowest byte");

namespace
{

constexpr int DIGITS = 17;        /* no double needs more */
constexpr int LOWEST_POINT = -4;  /* 0.00001 is written out, and 1e-6 is not */
constexpr int HIGHEST_POINT = 15; /* whole numbers are written out while they are exact */
constexpr uint64_t ZEROS = 0x3030303030303030;
constexpr double POWERS_OF_TEN[NUMBER_MAX_DECIMALS + 1] = {1e0, 1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,
                                                           1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17};

bool is_digit(const char *at, const char *end)
{
    return at < end && *at >= '0' && *at <= '9';
}

/* Signs are as good as random in real data, so this one is applied without a branch. */
const char *read_unsigned(const char *digits, const char *end, char mark, bool negative, double *value)
{
    double magnitude = 0;
    fast_float::parse_options options(fast_float::chars_format::general, mark);
    const char *after = fast_float::from_chars_advanced(digits, end, magnitude, options).ptr;
    uint64_t bits;
    std::memcpy(&bits, &magnitude, sizeof bits);
    bits |= uint64_t{negative} << 63;
    std::memcpy(value, &bits, sizeof bits);
    return after;
}

const char *read_json(const char *text, const char *end, double *value)
{
    if (text >= end)
        return nullptr;
    bool negative = *text == '-';
    const char *digits = text + negative;
    if (!is_digit(digits, end))
        return nullptr;
    const char *point = digits + 1;
    while (is_digit(point, end))
        point++;
    bool leading_zero = (*digits == '0') & (point > digits + 1);
    if (leading_zero || (point < end && *point == '.' && !is_digit(point + 1, end)))
        return nullptr;
    return read_unsigned(digits, end, '.', negative, value);
}

/* For each number below 10⁴ its digits, one to a byte. Looking them up is quicker than a chain of divisions. */
constexpr auto FOUR_DIGITS = [] {
    std::array<uint32_t, 10000> table{};
    for (uint32_t i = 0; i < table.size(); i++)
        table[i] = i / 1000 | i / 100 % 10 << 8 | i / 10 % 10 << 16 | i % 10 << 24;
    return table;
}();

uint64_t eight_digits(uint32_t number)
{
    return FOUR_DIGITS[number / 10000] | uint64_t{FOUR_DIGITS[number % 10000]} << 32;
}

/* Writes a number of exactly 17 digits, and returns how many come before its trailing zeros. */
int put_digits(char *to, uint64_t number)
{
    auto upper = static_cast<uint32_t>(number / 100000000);
    uint64_t middle = eight_digits(upper % 100000000), last = eight_digits(number % 100000000);
    uint64_t text[] = {middle + ZEROS, last + ZEROS};
    to[0] = static_cast<char>('0' + upper / 100000000);
    std::memcpy(to + 1, text, sizeof text);
    return last ? DIGITS - __builtin_clzll(last) / 8 : middle ? DIGITS - 8 - __builtin_clzll(middle) / 8 : 1;
}

char *put_exponent(char *to, int exponent)
{
    *to++ = 'e';
    *to = '-';
    to += exponent < 0;
    auto magnitude = static_cast<unsigned>(std::abs(exponent));
    *to = static_cast<char>('0' + magnitude / 100);
    to += magnitude >= 100;
    *to = static_cast<char>('0' + magnitude / 10 % 10);
    to += magnitude >= 10;
    *to = static_cast<char>('0' + magnitude % 10);
    return to + 1;
}

/* Writes significand × 10^exponent, for a significand from 1 to 10¹⁷ − 1. */
char *lay_out(char *to, uint64_t significand, int exponent)
{
    static constexpr uint64_t LEAST = 10000000000000000, FILLS[] = {1, 10, 100, 1000};
    for (; significand < LEAST / 1000; exponent -= 4)
        significand *= 10000;
    int lacking = (significand < LEAST) + (significand < LEAST / 10) + (significand < LEAST / 100);
    significand *= FILLS[lacking];
    int point = exponent - lacking + DIGITS; /* digits before the decimal point */

    if (point <= 0 && point >= LOWEST_POINT) {
        std::memset(to, '0', 8);
        to[1] = '.';
        to += 2 - point;
        return to + put_digits(to, significand);
    }
    int count = put_digits(to + 1, significand);
    bool scientific = point < LOWEST_POINT || point > HIGHEST_POINT;
    int whole = scientific ? 1 : point;
    for (int i = 0; i < whole; i++) {
        to[i] = to[i + 1];
        to[i + 1] = '.';
    }
    to += count > whole ? count + 1 : whole;
    return scientific ? put_exponent(to, point - 1) : to;
}

char *put_zero(char *to, bool negative)
{
    std::memcpy(to, negative ? "-0.0" : "0\0\0\0", 5); /* many readers take -0 for the integer 0 */
    return to + (negative ? 4 : 1);
}

char *print_exact(char *to, double value)
{
    if (value == 0)
        return put_zero(to, std::signbit(value));
    namespace policy = jkj::dragonbox::policy;
    auto decimal = jkj::dragonbox::to_decimal(value, policy::sign::ignore, policy::trailing_zero::ignore);
    *to = '-';
    return lay_out(to + (value < 0), decimal.significand, decimal.exponent);
}

/* For the few values where a product in doubles cannot tell which way to round. */
__attribute__((noinline)) char *print_near_tie(char *to, double value, int decimals)
{
    char *end = std::to_chars(to, to + NUMBER_TEXT_ROOM, value, std::chars_format::fixed, decimals).ptr;
    std::from_chars(to, end, value);
    return value == 0 ? put_zero(to, false) : print_exact(to, value);
}

char *print_rounded(char *to, double value, int decimals)
{
    double scaled = std::fabs(value) * POWERS_OF_TEN[decimals];
    if (scaled >= POWERS_OF_TEN[DIGITS])
        return print_exact(to, value);
    auto rounded = static_cast<int64_t>(scaled + 0.5); // NOLINT(bugprone-incorrect-roundings): ties are seen to next
    if (0.5 - std::fabs(scaled - static_cast<double>(rounded)) <= scaled * 0x1p-51)
        return print_near_tie(to, value, decimals);
    if (rounded == 0)
        return put_zero(to, false);
    *to = '-';
    return lay_out(to + (value < 0), static_cast<uint64_t>(rounded), -decimals);
}

} // namespace

INLINED const char *number_read(const char *text, const char *end, char mark, double *value)
{
    if (text >= end)
        return nullptr;
    bool negative = *text == '-';
    const char *digits = text + (negative | (*text == '+'));
    if (!is_digit(digits, end) && !(is_digit(digits + 1, end) && *digits == mark))
        return nullptr;
    const char *after = read_unsigned(digits, end, mark, negative, value);
    return after - (after[-1] == ','); /* "5." is a number, but "5," is one in a list */
}

INLINED const char *number_read_json(const char *text, const char *end, double *value)
{
    return read_json(text, end, value);
}

INLINED const char *number_read_json_run(const char *text, const char *end, double *values, size_t stride, size_t most,
                                         size_t *count)
{
    size_t done = 0;
    for (const char *next = text; done < most && (next = read_json(next, end, &values[done * stride]));) {
        text = next;
        done++;
        if (end - next < 2 || *next != ',')
            break;
        next += next[1] == ' ' ? 2 : 1;
    }
    *count = done;
    return text;
}

INLINED char *number_print_run(char *to, const double *values, size_t count, int decimals, const char *absent)
{
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            *to++ = ',';
        if (!std::isfinite(values[i]))
            to = stpcpy(to, absent);
        else
            to = decimals == NUMBER_EXACT ? print_exact(to, values[i]) : print_rounded(to, values[i], decimals);
    }
    return to;
}

char *number_print(char *to, double value)
{
    return number_print_run(to, &value, 1, NUMBER_EXACT, "null");
}

char *number_print_integer(char *to, int64_t value)
{
    return std::to_chars(to, to + NUMBER_TEXT_ROOM, value).ptr;
}
