/* Generated tables of every shape, small and of many pieces, must read as cJSON reads them. */
#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "support/tables.h"
#include "table/cell.h"

typedef enum shape { VALUES, ROWS, RECORDS, COLUMNS, SHAPES } shape;

typedef struct writer {
    FILE *out;
    random_stream stream;
    size_t wordiness; /* of 16 cells, how many are not numbers */
} writer;

#define PICK(self, choices) (choices)[random_below(&(self)->stream, COUNT_OF(choices))]

static void put(writer *self, const char *token)
{
    static const char *const SPACES[] = {"", "", "", "", "", " ", " ", "\n", "\t ", "\r\n  "};
    fputs(token, self->out);
    fputs(PICK(self, SPACES), self->out);
}

/* Full of what could mislead a scan for brackets. */
static void put_string(writer *self)
{
    static const char *const PARTS[] = {
        "]", "[", "},{", ",", "\\\"", "\\\\", "\\\\\\\"", "é", "\\u00e9", "\\ud83d\\ude00", "\\/", "1"};
    fputs("\"x", self->out);
    for (size_t parts = random_below(&self->stream, 40); parts > 0; parts--)
        fputs(PICK(self, PARTS), self->out);
    put(self, "\"");
}

static void put_cell(writer *self, bool may_nest)
{
    static const char *const FORMATS[] = {"%.17g", "%.0f", "%.3f", "%.5E", "%.25f"};
    static const char *const OTHERS[] = {"null", "true", "false", "[1,[2,\"]\"],3]", "{\"a\":[],\"b\":1}"};
    if (random_below(&self->stream, 16) >= self->wordiness)
        fprintf(self->out, PICK(self, FORMATS), 100 * random_normal(&self->stream));
    else if (random_below(&self->stream, 2))
        put_string(self);
    else
        put(self, OTHERS[random_below(&self->stream, may_nest ? 5 : 3)]);
}

static void put_list(writer *self, size_t count, bool may_nest)
{
    put(self, "[");
    for (size_t i = 0; i < count; i++) {
        put(self, i ? "," : "");
        put_cell(self, may_nest);
    }
    put(self, "]");
}

/* The keys come in any rotation, and all but the first may be absent. */
static void put_record(writer *self, size_t columns)
{
    size_t turn = random_below(&self->stream, columns);
    put(self, "{");
    for (size_t i = 0; i < columns; i++) {
        if (i > 0 && random_below(&self->stream, 4) == 0)
            continue;
        fprintf(self->out, "%s\"%s%zu\":", i ? "," : "", i % 2 ? "k" : "\\u006b", (i + turn) % columns);
        put_cell(self, true);
    }
    put(self, "}");
}

static void put_table(writer *self, shape kind, size_t rows, size_t columns)
{
    if (kind == VALUES) {
        put_list(self, rows, false);
        return;
    }
    put(self, kind == COLUMNS ? "{" : "[");
    for (size_t i = 0; i < (kind == COLUMNS ? columns : rows); i++) {
        put(self, i ? "," : "");
        if (kind == COLUMNS)
            fprintf(self->out, "\"k%zu\": ", i);
        if (kind == RECORDS)
            put_record(self, columns);
        else
            put_list(self, kind == COLUMNS ? rows : columns, true);
    }
    put(self, kind == COLUMNS ? "}" : "]");
}

static char *make_request(uint64_t seed, shape kind, size_t rows)
{
    char *text;
    size_t size;
    writer self = {open_memstream(&text, &size), random_open(seed, 0, 0), seed % 3 * 4};
    put(&self, "{\"before\":");
    put_string(&self);
    put(&self, ",\"data\":");
    put_table(&self, kind, rows, 1 + random_below(&self.stream, 6));
    put(&self, ",\"after\":");
    put_list(&self, rows, true);
    put(&self, "}");
    fclose(self.out);
    return text;
}

static void compare_cell(const table *read, const table_text *texts, size_t row, size_t column, const cJSON *item)
{
    double cell = table_cell(read, row, column);
    double expected = !item || cJSON_IsNull(item) ? cell_missing()
                      : cJSON_IsNumber(item)      ? item->valuedouble
                      : cJSON_IsBool(item)        ? cell_boolean(cJSON_IsTrue(item))
                                                  : cell_text();
    span text = table_text_span(texts[row * read->columns + column]);
    if (cell_bits(cell) != cell_bits(expected) || !(read->about[column].kinds & cell_kind(cell)) ||
        (item && cJSON_IsString(item) && !span_is(text, item->valuestring)))
        ck_abort_msg("row %zu, column %zu is %.17g, and cJSON has %.17g", row, column, cell, expected);
}

static void compare(fitd_run *run, const table *read, const cJSON *data, shape kind)
{
    size_t all[] = {0, 1, 2, 3, 4, 5}, outer = 0;
    table_text *texts;
    assert_ok(run, table_texts(run, read, &(table_selection){.count = read->columns, .indexes = all}, &texts));
    ck_assert_uint_eq(cJSON_GetArraySize(data), kind == COLUMNS ? read->columns : read->rows);
    for (const cJSON *item = data->child; item; item = item->next, outer++) {
        const cJSON *inner = kind == VALUES ? item : item->child;
        size_t found = 0;
        for (size_t i = 0; i < (kind == COLUMNS ? read->rows : read->columns); i++) {
            inner = kind == RECORDS ? cJSON_GetObjectItemCaseSensitive(item, read->names[i]) : inner;
            compare_cell(read, texts, kind == COLUMNS ? i : outer, kind == COLUMNS ? outer : i, inner);
            found += inner != NULL;
            inner = inner ? inner->next : NULL;
        }
        if (kind != VALUES && found != (size_t)cJSON_GetArraySize(item))
            ck_abort_msg("item %zu lost cells", outer);
    }
}

static void hold_against_cjson(uint64_t seed, size_t rows)
{
    fitd_run *run = test_run_open(1 + seed % 3);
    shape kind = seed % SHAPES;
    char *text = make_request(seed, kind, rows);
    cJSON *tree = cJSON_Parse(text);
    table read;
    assert_ok(run, test_read_table(run, &(reading_case){.body = text}, &read));
    compare(run, &read, cJSON_GetObjectItemCaseSensitive(tree, "data"), kind);
    cJSON_Delete(tree);
    free(text);
    test_run_close(run);
}

START_TEST(small_tables_agree)
{
    for (uint64_t seed = 0; seed < 300; seed++)
        hold_against_cjson(seed, 1 + seed % 17);
}
END_TEST

START_TEST(tables_of_many_pieces_agree)
{
    hold_against_cjson((uint64_t)_i, _i % SHAPES == VALUES ? 50000 : 15000);
}
END_TEST

/* cJSON is the more lenient, so it cannot say what must be accepted. */
START_TEST(damage_that_cjson_refuses_is_refused)
{
    static const char BYTES[] = "[]{},:\"\\ 0-.e";
    random_stream stream = random_open(7, 0, 0);
    fitd_run *run = test_run_open(1);
    size_t refused = 0;
    for (uint64_t seed = 0; seed < 4000; seed++) {
        char *text = make_request(seed, seed % SHAPES, 3);
        text[1 + random_below(&stream, strlen(text) - 1)] = BYTES[random_below(&stream, sizeof BYTES - 1)];
        cJSON *tree = cJSON_ParseWithOpts(text, NULL, true);
        table read;
        if (!tree && test_read_table(run, &(reading_case){.body = text}, &read) == FITD_OK)
            ck_abort_msg("accepted %s", text);
        refused += !tree;
        fitd_recover(run);
        cJSON_Delete(tree);
        free(text);
    }
    ck_assert_uint_gt(refused, 1000);
    test_run_close(run);
}
END_TEST

/* cJSON's strings have no length, so it cannot judge these. */
START_TEST(escapes_are_decoded_with_every_nul_in_its_place)
{
    static const char NAME[] = "\0a\0\0🙂\n/é\0";
    fitd_run *run = test_run_open(1);
    json_member *members;
    size_t count;
    span object = span_of("{\"\\u0000a\\u0000\\u0000\\ud83d\\uDE42\\n\\/é\\u0000\":1,\"\\\\u0000\":2}");
    assert_ok(run, json_members(run, object, "object", 2, &members, &count));
    ck_assert(span_equal(members[0].name, (span){NAME, sizeof NAME - 1}));
    ck_assert(span_is(members[1].name, "\\u0000"));
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, escapes_are_decoded_with_every_nul_in_its_place);
    tcase_add_test(tests, small_tables_agree);
    tcase_add_loop_test(tests, tables_of_many_pieces_agree, 0, 3 * SHAPES);
    tcase_add_test(tests, damage_that_cjson_refuses_is_refused);
}
