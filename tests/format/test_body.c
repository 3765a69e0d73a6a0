#include "support/tables.h"

#define PLAIN "a b: 1.5 2, 3 4"
#define TYPED(type, text, result)                                                                                      \
    {.body = (text), .body_size = sizeof(text) - 1, .expected = (result), .content_type = (type)}
#define FORM(text, result) TYPED("multipart/form-data; boundary=\"x;y\"; charset=utf-8", text, result)
#define PART(name) "--x;y\r\nContent-Disposition: form-data; filename=\"name=no\"; name=" name "\r\n"
#define END "\r\n--x;y--\r\n"

/* These bodies have ' for ", to spare the backslashes. */
static const reading_case JSON_TABLES[] = {
    READS("[[1.5,2],[3,4]]", "1.5 2, 3 4"),
    READS("\xEF\xBB\xBF {'k':[{'data':']'}],'d\\u0061ta' : [ [ 1.5 , 2 ] ,\n[3,\t4] ] } ", "1.5 2, 3 4"),
    READS("[1, -2e1, null, NaN, '3', ' NA ']", "1, -20, NA, NA, 3, NA"),
    READS("[{'a':1.5,'b':2},{'b':4,'a':3}]", PLAIN),
    READS("[{},{'a':1},{'b':2}]", "a b: NA NA, 1 NA, NA 2"),
    READS("[{'\\u00e9\\ud83d\\ude00':1},{'é😀':2}]", "é😀: 1, 2"),
    READS("[{'a':1.5,'b':2,'c':{'d':[1]}},{'a':3,'b':4,'c':true}]", PLAIN " !ignored_column"),
    READS("{'data':{'a':[1.5,3],'b':[2,4]}}", PLAIN),
    READS("{'data':{'a':{'0':1.5,'1':3},'b':{'0':2,'1':4}}}", PLAIN),
    READS("{'a':1.5,'b':2}\r\n\r\n{'b':4,'a':3}", PLAIN),
    READS("[1.5,2]\n[3,4]\n", "1.5 2, 3 4"),
    TYPED("application/x-ndjson", "[1,2]\n", "1 2"),
    READS("[[1,2],[3,4],[5]]", "422 ragged_row: row 2: [5] has 1 cell"),
    READS("[[1,2],[3,4,5]]", "422 ragged_row: has 3 cells"),
    READS("[1,2]\n\n[3]\n", "422 ragged_row: row 1 (line 3)"),
    READS("[[1,2],3]", "422 ragged_row: row 1"),
    READS("[1,[2]]", "422 ragged_row: row 1"),
    READS("[{'a':1},[2]]", "422 ragged_row: row 1"),
    READS("[{'a':1},{'a':1,'a':2}]", "422 repeated_column: row 1"),
    READS("{'data':{'a':[1],'a':[2]}}", "422 repeated_column"),
    READS("{'data':{'a':[1,2],'b':[3]}}", "422 ragged_row: \"b\" has 1"),
    READS("{'data':{'0':{'a':1.5,'b':2},'1':{'a':3,'b':4}}}", "422 ambiguous_table: orient"),
    READS("{'data':{'0':{'0':1.5,'1':3},'1':{'0':2,'1':4}}}", "0 1: 1.5 2, 3 4"),
    READS("{'data':{'a':{'0':1,'1':2},'b':{'1':3,'0':4}}}", "422 ragged_row: same order"),
    READS("{'data':{'columns':['a','b'],'index':[0],'data':[[1,2]]}}", "422 -: orient=\"records\""),
    READS("{'data':{'columns':[1],'data':[2]}}", "columns data: 1 2"),
    READS("{'data':{'a':1,'b':2}}", "422 ragged_row: put it in an array"),
    READS("[[1,2],[3,'x']]", "422 bad_cell: row 1 of column 1: \"x\""),
    READS("[1,true]", "422 bad_cell: \"true\""),
    READS("[1,1e999]", "422 bad_cell: too large"),
    READS("[1,-Infinity]", "422 bad_cell: too large"),
    READS("[{'a\\u0000':1}]", "422 bad_name"),
    READS("[]", "422 empty_table"),
    READS("[[]]", "422 empty_table"),
    READS("[{}]", "422 empty_table"),
    READS("{'data':{}}", "422 empty_table"),
    READS("{'data':{'a':[]}}", "422 empty_table"),
    READS("{'data':'1,2'}", "422 -: must be a table"),
    READS("{'k':1}", "422 missing_option: data"),
    READS("{'data':[1],'data':[2]}", "422 repeated_option"),
    READS("[1,2][3,4]", "400 malformed_json: --data-binary"),
    READS("[1,2]\n[3,4] [5,6]\n", "400 malformed_json: line 2"),
    READS("{'data':[1,\n2,\n03]}", "400 malformed_json: line 3"),
    READS("{'data':[[1,2],3,4]],'k':1}", "400 malformed_json"),
};

static const char *const MALFORMED[] = {
    "[1,2",
    "[1,]",
    "[,1]",
    "[1,,2]",
    "[1 2]",
    "[1}",
    "[[1},[2]]",
    "[1] x",
    "[+1]",
    "[.5]",
    "[1.]",
    "[1.e2]",
    "[1e]",
    "[-]",
    "[-01]",
    "[nan]",
    "[nul]",
    "[truex]",
    "['a]",
    "['\\x']",
    "['\\u12']",
    "['\\ud800']",
    "['\\udc00\\ud800']",
    "['\t']",
    "[\f1]",
    "{'data':[1],}",
    "{data:[1]}",
    "{'data' [1]}",
    "{'data':[1],'k':[1,]}",
    "{'data':[1],'k':{'a'}}",
    "{'data':}",
    "{'data':{'a':[1,]}}",
    "{'data':{'a':[1]'b':[1]}}",
    "[{'a':1,}]",
    "[{'a' 1}]",
    "{",
    "[",
    "[1,\\',2]",
    "[[1,2],[3],4]]",
    "{'data':{'a':[1,2],'b':[1 2]}}",
};

static const reading_case KINDS[] = {
    READS(" \r\n", "400 empty_body"),
    READS("[\"\xC3\x28\"]", "400 malformed_text: UTF-8"),
    READS("// rows\n[1,2]", "400 malformed_json: // rows"),
    READS("```csv\nx\n1\n```", "415 -: backticks"),
    TYPED("text/csv", "[a],b\n1,2\n", "[a] b: 1 2"),
    TYPED("application/vnd.ms-excel", "a,b\n1,2\n", "a b: 1 2"),
    TYPED("application/json", "a,b\n1,2\n", "400 malformed_json: text/csv"),
    TYPED("text/csv; charset=\"ISO-8859-1\"", "dur\xE9\n1\n", "duré: 1"),
    TYPED("text/plain;charset=UTF-16", "\xFF\xFE[\0001\0]\0", "1"),
    TYPED(NULL, "\xFF\xFEx\0\n\0001\0", "x: 1"),
    TYPED(NULL, "\xFE\xFF\0x\0\n\0001", "x: 1"),
    TYPED(NULL, "x\0\n\0001\0", "400 malformed_text: charset=utf-16"),
    TYPED(NULL, "\x80\x04\x95\x10\0", "415 -: pickle"),
    TYPED("text/csv; charset=ascii", "\xE9\n1\n", "400 malformed_text: ascii"),
    TYPED("text/csv; charset=klingon", "x\n1\n", "415 unsupported_charset: klingon"),
    TYPED("text/csv; charset=ascii//IGNORE", "x\n1\n", "415 unsupported_charset"),
    TYPED("text/csv", "\x1F\x8B\x08\0", "400 malformed_gzip"),
    TYPED(NULL, "BZh51AY&SY", "415 -: bzip2"),
    TYPED(NULL, "PK\x03\x04\x14\0", "415 -: save the sheet as CSV"),
    TYPED("application/xml", "<a/>", "415 -: application/xml"),
};

static const reading_case FORMS[] = {
    FORM("ignored\r\n" PART("data") "\r\na,b\r\n1.5,2\r\n3,4" END, PLAIN),
    FORM("--x;y\ncontent-disposition: form-data; name=\"data\"\n\n[1,2]\n--x;y--", "1, 2"),
    FORM(PART("data") "\r\nn,a\r\n--x;yz,1\r\nq,2" END, "a: 1, 2 !ignored_column"),
    FORM(PART("data") "\r\n{\"a\":[1.5,3],\"b\":[2,4]}" END, PLAIN),
    FORM(PART("data") "\r\n{\"data\":[1],\"b\":[2]}" END, "data b: 1 2"),
    FORM(PART("data") "\r\n{\"data\":[[1,2]],\"components\":1}" END, "1 2"),
    FORM(PART("data") "Content-Type: text/csv; charset=cp1252\r\n\r\n\x80\n1" END, "€: 1"),
    FORM(PART("data") "\r\n\x1F\x8B\x08" END, "400 malformed_gzip"),
    FORM(PART("data") "Content-Transfer-Encoding: base64\r\n\r\nMQoy" END, "415 -: base64"),
    FORM(PART("data") END, "400 empty_body"),
    FORM(PART("data") "\r\n[1]\r\n" PART("data") "\r\n[2]" END, "422 repeated_option"),
    FORM(PART("seed") "\r\n1" END, "422 missing_option"),
    FORM(PART("data") "\r\n1\n2\n", "400 malformed_form: closing boundary"),
    FORM("--x;y\r\n\r\n1" END, "400 malformed_form: name"),
    FORM("1\n2\n", "400 malformed_form: not in the body"),
    TYPED("multipart/form-data", "1\n2\n", "400 malformed_form: boundary"),
};

static void assert_json_reading(reading_case each)
{
    char body[256];
    for (size_t i = 0; i <= strlen(each.body); i++)
        body[i] = each.body[i] == '\'' ? '"' : each.body[i];
    each.body = body;
    assert_reading(&each);
}

START_TEST(every_shape_of_json_table_is_read_or_named)
{
    assert_json_reading(JSON_TABLES[_i]);
}
END_TEST

START_TEST(what_is_not_json_is_refused)
{
    assert_json_reading((reading_case)READS(MALFORMED[_i], "400 malformed_json"));
}
END_TEST

START_TEST(types_charsets_and_foreign_files_are_told_apart)
{
    assert_reading(&KINDS[_i]);
}
END_TEST

START_TEST(forms_are_split_at_their_boundaries)
{
    assert_reading(&FORMS[_i]);
}
END_TEST

START_TEST(nesting_has_a_limit)
{
    char text[2 * JSON_MAX_DEPTH + 2];
    memset(text, '[', JSON_MAX_DEPTH + 1);
    memset(text + JSON_MAX_DEPTH + 1, ']', JSON_MAX_DEPTH + 1);
    fitd_run *run = test_run_open(1);
    assert_ok(run, json_check(run, &(span){text + 1, sizeof text - 2}, "model"));
    ck_assert_int_eq(json_check(run, &(span){text, sizeof text}, "model"), FITD_MALFORMED);
    ck_assert_ptr_nonnull(strstr(fitd_error_of(run)->detail, "64 levels"));
    test_run_close(run);
}
END_TEST

START_TEST(members_come_as_spans_in_order)
{
    fitd_run *run = test_run_open(1);
    request_body body;
    assert_ok(run,
              body_split(run, NULL, NULL, span_of("{\"a\\n\": {\"b\": \"}\", \"c\": [1] } , \"data\": [1], \"d\": 2}"),
                         SIZE_MAX, &body));
    ck_assert_uint_eq(body.field_count, 2);
    ck_assert(span_is(body.fields[0].name, "a\n") && span_is(body.fields[1].value, "2"));
    json_member *members;
    size_t count;
    assert_ok(run, json_members(run, body.fields[0].value, "a", 2, &members, &count));
    ck_assert(count == 2 && span_is(members[0].value, "\"}\"") && span_is(members[1].value, "[1]"));
    ck_assert_int_eq(json_members(run, body.fields[0].value, "a", 1, &members, &count), FITD_UNUSABLE);
    test_run_close(run);
}
END_TEST

START_TEST(arrays_of_numbers_come_with_their_shape)
{
    fitd_run *run = test_run_open(1);
    json_numbers numbers;
    assert_ok(run, json_read_numbers(run, span_of("[ [[1,2,3]], [[4,5,6e0]] ]"), "means", &numbers));
    ck_assert(numbers.rank == 3 && numbers.shape[0] == 2 && numbers.shape[1] == 1 && numbers.shape[2] == 3);
    for (size_t i = 0; i < 6; i++)
        ck_assert_double_eq(numbers.values[i], i + 1);
    const char *faulty[] = {"[[1],[2,3]]", "[[1],2]", "[1,[2]]", "[[[[1]]]]", "[null]",
                            "[NaN]",       "[1e999]", "\"1\"",   "[[],[1]]"};
    for (int i = 0; i < COUNT_OF(faulty); i++) {
        ck_assert_int_eq(json_read_numbers(run, span_of(faulty[i]), "means", &numbers), FITD_UNUSABLE);
        fitd_recover(run);
    }
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_shape_of_json_table_is_read_or_named, 0, COUNT_OF(JSON_TABLES));
    tcase_add_loop_test(tests, what_is_not_json_is_refused, 0, COUNT_OF(MALFORMED));
    tcase_add_loop_test(tests, types_charsets_and_foreign_files_are_told_apart, 0, COUNT_OF(KINDS));
    tcase_add_loop_test(tests, forms_are_split_at_their_boundaries, 0, COUNT_OF(FORMS));
    tcase_add_test(tests, nesting_has_a_limit);
    tcase_add_test(tests, members_come_as_spans_in_order);
    tcase_add_test(tests, arrays_of_numbers_come_with_their_shape);
}
