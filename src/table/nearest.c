/* The nearest name by edit distance, where case is ignored and swapping two neighbours is one edit. */
#include "table/nearest.h"

#include <ctype.h>

/* Only this much of a name is compared, which bounds the work for each. */
enum { COMPARED = 40 };

typedef struct folded {
    size_t size;
    char text[COMPARED + 1];
} folded;

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static folded fold(span name)
{
    folded result = {.size = least(name.size, COMPARED)};
    for (size_t i = 0; i < result.size; i++)
        result.text[i] = (char)tolower((unsigned char)name.bytes[i]);
    return result;
}

static size_t edit_distance(const folded *a, const folded *b)
{
    unsigned char edits[COMPARED + 1][COMPARED + 1]; /* between the first i bytes of a and the first j of b */
    for (size_t i = 0; i <= a->size; i++) {
        for (size_t j = 0; j <= b->size; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = least(edits[i - 1][j], edits[i][j - 1]) + 1;
                best = least(best, edits[i - 1][j - 1] + (size_t)(a->text[i - 1] != b->text[j - 1]));
            }
            if (i > 1 && j > 1 && a->text[i - 1] == b->text[j - 2] && a->text[i - 2] == b->text[j - 1])
                best = least(best, edits[i - 2][j - 2] + 1U);
            edits[i][j] = (unsigned char)best;
        }
    }
    return edits[a->size][b->size];
}

/* From 0 for equal names to 1 for names with nothing in common. One name within the other, as in max_iter and
 * max_iterations, is near however much is left over. */
static double unlikeness(const folded *a, const folded *b)
{
    enum { TELLING_PART = 3 };
    const folded *shorter = a->size < b->size ? a : b, *longer = shorter == a ? b : a;
    double share = longer->size ? (double)edit_distance(a, b) / longer->size : 0;
    return shorter->size >= TELLING_PART && strstr(longer->text, shorter->text) ? share / 2 : share;
}

size_t nearest_name(span wanted, const char *const *names, size_t count, bool *close)
{
    folded sought = fold(wanted);
    size_t nearest = FITD_NONE;
    double lowest = 2;
    for (size_t i = 0; i < count; i++) {
        folded name = fold(span_of(names[i]));
        double score = unlikeness(&sought, &name);
        if (score < lowest) {
            lowest = score;
            nearest = i;
        }
    }
    if (close)
        *close = lowest <= 0.5;
    return nearest;
}
