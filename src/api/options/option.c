/* Reading one option by its declaration.
 *
 * A value is first reduced to items, whichever way it was sent, so each type is read by one function. Where it does not
 * fit, the error is made from the declaration. */
#include "api/options/option.h"

#include <math.h>
#include <stdio.h>

#include "format/number_text.h"
#include "table/nearest.h"

enum { MAX_WORDS = 32 };

/* One value, or one of a list, without JSON's quotes. Text from a query or a form is a JSON_STRING. */
typedef struct item {
    span text;
    json_type type;
    table_sent_as sent_as;
} item;

typedef struct item_list {
    size_t count;
    item *items;
} item_list;

/* Errors */

static void append(option_phrase *self, const char *first, const char *second)
{
    size_t used = strlen(self->text);
    snprintf(self->text + used, sizeof self->text - used, "%s%s", first, second);
}

static void append_range(option_phrase *self, const char *noun, const option *declared)
{
    char range[80];
    if (isinf(declared->most) || (declared->most == OPTION_MAX_WHOLE && declared->least > 0))
        snprintf(range, sizeof range, declared->above_least ? " above %.16g" : " of %.16g or more", declared->least);
    else
        snprintf(range, sizeof range, declared->above_least ? " above %.16g and up to %.16g" : " from %.16g to %.16g",
                 declared->least, declared->most);
    append(self, noun, range);
}

static void append_words(option_phrase *self, const char *opening, const option_word *words)
{
    for (const option_word *word = words; word && word->text; word++) {
        append(self, word == words ? opening : word[1].text ? ", " : " or ", "\"");
        append(self, word->text, "\"");
    }
}

option_phrase option_takes(const option *self)
{
    static const char *const FIXED[] = {
        [OPTION_FLAG] = "true or false",
        [OPTION_COLUMNS] = "a list of columns, each a name or an index from 0",
        [OPTION_CELLS] = "a list of texts and numbers",
        [OPTION_PER_ROW] = "a column's name, or an array with a value for each row",
        [OPTION_DOCUMENT] = "a JSON object, such as a fit's model (curl sends a file with -F NAME=@FILE)",
    };
    option_phrase result = {""};
    bool whole = self->type == OPTION_COUNT || self->type == OPTION_COUNTS;
    bool list = self->type == OPTION_COUNTS || self->type == OPTION_NUMBERS;
    if (FIXED[self->type]) {
        append(&result, FIXED[self->type], "");
    } else if (self->type == OPTION_WORD || self->type == OPTION_WORDS) {
        append_words(&result, self->type == OPTION_WORD ? "" : "any of ", self->words);
    } else if (self->type == OPTION_BY_COLUMN) {
        append_words(&result, "", self->words);
        append(&result, ", or a JSON object from columns to those", "");
    } else {
        append_range(&result, whole ? "a whole number" : "a number", self);
        append(&result, list ? ", a list of them" : "", "");
        append_words(&result, ", or ", self->words);
    }
    return result;
}

static option_phrase suggestion(const option_word *words, span text)
{
    const char *names[MAX_WORDS];
    size_t count = 0;
    for (; words && words[count].text && count < MAX_WORDS; count++)
        names[count] = words[count].text;
    bool close = false;
    size_t nearest = nearest_name(text, names, count, &close);
    option_phrase result = {""};
    if (nearest != FITD_NONE && close && text.size > 1)
        snprintf(result.text, sizeof result.text, "; did you mean \"%s\"?", names[nearest]);
    return result;
}

static fitd_status refuse(fitd_run *run, const option *self, item wrong)
{
    const char *quote = wrong.type == JSON_STRING ? "\"" : "";
    return fitd_fail_as(run, FITD_UNUSABLE, "invalid_option", self->name, "%s takes %s, and not %s%s%s%s", self->name,
                        option_takes(self).text, quote, span_show(wrong.text).text, quote,
                        wrong.type == JSON_STRING ? suggestion(self->words, wrong.text).text : "");
}

fitd_status option_demand(fitd_run *run, const option *self)
{
    return fitd_fail_as(run, FITD_UNUSABLE, "missing_option", self->name, "the option %s is required; it takes %s",
                        self->name, option_takes(self).text);
}

/* Values to items */

static fitd_status to_item(fitd_run *run, const option *self, option_value value, item *result)
{
    *result = (item){value.text, value.is_json ? json_type_of(value.text) : JSON_STRING, TABLE_SENT_AS_TEXT};
    if (value.is_json)
        result->sent_as = result->type == JSON_STRING ? TABLE_SENT_AS_STRING : TABLE_SENT_AS_NUMBER;
    if (!value.is_json || result->type != JSON_STRING)
        return FITD_OK;
    const char *text;
    fitd_status status = json_string(run, value.text, self->name, &text);
    if (status == FITD_OK)
        result->text = span_of(text);
    return status;
}

/* A list in a query or a form may also be written as a JSON array. Anything else in brackets is plain text. */
static fitd_status notice_json_array(fitd_run *run, const option *self, option_value *value)
{
    span text = span_trim(value->text);
    if (value->is_json || !span_starts_like(text, "["))
        return FITD_OK;
    fitd_status status = json_check(run, &text, self->name);
    if (status == FITD_OK)
        *value = (option_value){text, .is_json = true};
    else if (status == FITD_MALFORMED || status == FITD_UNUSABLE)
        fitd_recover(run);
    return fitd_status_of(run);
}

/* A single JSON value is a list of one. */
static fitd_status to_items(fitd_run *run, const option *self, option_value value, item_list *list)
{
    size_t most = self->type == OPTION_COLUMNS || self->type == OPTION_NUMBERS ? TABLE_MAX_COLUMNS : OPTION_MAX_ITEMS;
    most = self->type == OPTION_CELLS ? TABLE_MAX_CODES : most;
    span *parts = &value.text;
    *list = (item_list){.count = 1};
    fitd_status status = notice_json_array(run, self, &value);
    if (status == FITD_OK && !value.is_json)
        status = delimited_split_list(run, value.text, self->name, &parts, &list->count);
    else if (status == FITD_OK && json_type_of(value.text) == JSON_ARRAY)
        status = json_elements(run, value.text, self->name, most, &parts, &list->count);
    if (status != FITD_OK)
        return status;
    if (list->count > most)
        return fitd_fail_as(run, FITD_UNUSABLE, "invalid_option", self->name, "%s may list at most %zu items, not %zu",
                            self->name, most, list->count);
    list->items = fitd_alloc(run, list->count, sizeof *list->items);
    if (!list->items)
        return fitd_status_of(run);
    for (size_t i = 0; i < list->count && status == FITD_OK; i++)
        status = to_item(run, self, (option_value){parts[i], .is_json = value.is_json}, &list->items[i]);
    return status;
}

/* Items to what is stored. Each returns false if the item does not fit. */

/* A space or a tab can be a word itself, so trimming comes second. */
static bool as_word(const option_word *words, item given, unsigned *value)
{
    for (int trimmed = 0; trimmed < 2; trimmed++) {
        for (const option_word *word = words; word && word->text; word++) {
            if (span_is_like(trimmed ? span_trim(given.text) : given.text, word->text)) {
                *value = word->value;
                return true;
            }
        }
    }
    return false;
}

/* A flag with no value, as in "?unbiased", is set. */
static bool as_flag(item given, bool *flag)
{
    static const option_word WORDS[] = {{"true", 1}, {"false", 0}, {"1", 1}, {"0", 0},
                                        {"yes", 1},  {"no", 0},    {"", 1},  {0}};
    unsigned value;
    if (!as_word(WORDS, given, &value))
        return false;
    *flag = value;
    return true;
}

static bool as_number(const option *self, item given, double *number)
{
    span text = span_trim(given.text);
    double value;
    if (text.size == 0 || number_read(text.bytes, span_end(text), '.', &value) != span_end(text))
        return false;
    bool whole = self->type == OPTION_COUNT || self->type == OPTION_COUNTS;
    if (!isfinite(value) || value < self->least || value > self->most || (self->above_least && value == self->least) ||
        (whole && value != floor(value)))
        return false;
    *number = value;
    return true;
}

static bool as_count(const option *self, item given, size_t *count)
{
    double number;
    if (!as_number(self, given, &number))
        return false;
    *count = (size_t)number;
    return true;
}

static fitd_status read_single(fitd_run *run, const option *self, option_value value, void *place)
{
    item given;
    if (to_item(run, self, value, &given) != FITD_OK)
        return fitd_status_of(run);
    bool fits = self->type == OPTION_FLAG    ? as_flag(given, place)
                : self->type == OPTION_COUNT ? as_count(self, given, place)
                : self->type == OPTION_WORD  ? as_word(self->words, given, place)
                                             : as_number(self, given, place);
    return fits ? FITD_OK : refuse(run, self, given);
}

static fitd_status read_words(fitd_run *run, const option *self, item_list list, unsigned *set)
{
    *set = 0;
    for (size_t i = 0; i < list.count; i++) {
        unsigned value;
        if (!as_word(self->words, list.items[i], &value))
            return refuse(run, self, list.items[i]);
        *set |= value;
    }
    return FITD_OK;
}

static fitd_status read_numbers(fitd_run *run, const option *self, item_list list, option_list *result)
{
    if (list.count == 0)
        return refuse(run, self, (item){.text = span_of("an empty list"), .type = JSON_ARRAY});
    *result = (option_list){0};
    if (list.count == 1 && as_word(self->words, list.items[0], &result->word))
        return FITD_OK;
    result->length = list.count;
    result->numbers = fitd_alloc(run, list.count, sizeof *result->numbers);
    result->counts = self->type == OPTION_COUNTS ? fitd_alloc(run, list.count, sizeof *result->counts) : NULL;
    if (fitd_failed(run))
        return fitd_status_of(run);
    for (size_t i = 0; i < list.count; i++) {
        if (!as_number(self, list.items[i], &result->numbers[i]))
            return refuse(run, self, list.items[i]);
        if (result->counts)
            result->counts[i] = (size_t)result->numbers[i];
    }
    return FITD_OK;
}

static fitd_status read_references(fitd_run *run, const option *self, item_list list, table_references *references)
{
    span *names = fitd_alloc(run, list.count, sizeof *names);
    table_sent_as *sent_as = fitd_alloc(run, list.count, sizeof *sent_as);
    if (!names || !sent_as)
        return fitd_status_of(run);
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i].type != JSON_STRING && list.items[i].type != JSON_NUMBER)
            return refuse(run, self, list.items[i]);
        names[i] = list.items[i].text;
        sent_as[i] = list.items[i].sent_as;
    }
    *references = (table_references){.given = true, .count = list.count, .items = names, .sent_as = sent_as};
    return FITD_OK;
}

static fitd_status read_list(fitd_run *run, const option *self, option_value value, void *place)
{
    item_list list;
    fitd_status status = to_items(run, self, value, &list);
    if (status != FITD_OK)
        return status;
    if (self->type == OPTION_WORDS)
        return read_words(run, self, list, place);
    return self->type == OPTION_COLUMNS || self->type == OPTION_CELLS ? read_references(run, self, list, place)
                                                                      : read_numbers(run, self, list, place);
}

/* Leaves a JSON array as it is, and makes text of the rest. */
static fitd_status read_per_row(fitd_run *run, const option *self, option_value value, option_value *place)
{
    item given;
    if (to_item(run, self, value, &given) != FITD_OK)
        return fitd_status_of(run);
    if (given.type == JSON_BOOLEAN || given.type == JSON_OBJECT)
        return refuse(run, self, given);
    *place = (option_value){given.text, given.type == JSON_ARRAY, given.sent_as};
    return FITD_OK;
}

/* A JSON string may hold the document, as when a client has stored it as text. */
static fitd_status read_document(fitd_run *run, const option *self, option_value value, span *place)
{
    item given;
    if (to_item(run, self, value, &given) != FITD_OK)
        return fitd_status_of(run);
    if (given.type == JSON_STRING && memchr(given.text.bytes, '{', given.text.size)) {
        if (json_check(run, &given.text, self->name) != FITD_OK)
            return fitd_status_of(run);
        given.type = json_type_of(given.text);
    }
    *place = given.text;
    return given.type == JSON_OBJECT ? FITD_OK : refuse(run, self, given);
}

static fitd_status read_by_column(fitd_run *run, const option *self, option_value value, option_by_column *place)
{
    item given;
    if (to_item(run, self, value, &given) != FITD_OK || as_word(self->words, given, &place->word))
        return fitd_status_of(run);
    span object = {0};
    json_member *members;
    size_t count;
    if (read_document(run, self, value, &object) != FITD_OK ||
        json_members(run, object, self->name, TABLE_MAX_COLUMNS, &members, &count) != FITD_OK)
        return fitd_status_of(run);
    span *names = fitd_alloc(run, count, sizeof *names);
    place->columns = (table_references){.given = true, .count = count, .items = names};
    place->words = fitd_alloc(run, count, sizeof *place->words);
    for (size_t i = 0; i < count && !fitd_failed(run); i++) {
        names[i] = members[i].name;
        if (to_item(run, self, (option_value){members[i].value, .is_json = true}, &given) == FITD_OK &&
            !as_word(self->words, given, &place->words[i]))
            return refuse(run, self, given);
    }
    return fitd_status_of(run);
}

fitd_status option_read(fitd_run *run, const option *self, option_value value, void *options)
{
    void *place = (char *)options + self->offset;
    if (self->type != OPTION_PER_ROW && sniff_is_npy(value.text))
        return refuse(run, self, (item){.text = span_of("a .npy file"), .type = JSON_ARRAY});
    switch (self->type) {
    case OPTION_PER_ROW:
        return read_per_row(run, self, value, place);
    case OPTION_DOCUMENT:
        return read_document(run, self, value, place);
    case OPTION_BY_COLUMN:
        return read_by_column(run, self, value, place);
    case OPTION_WORDS:
    case OPTION_COUNTS:
    case OPTION_NUMBERS:
    case OPTION_COLUMNS:
    case OPTION_CELLS:
        return read_list(run, self, value, place);
    default:
        return read_single(run, self, value, place);
    }
}
