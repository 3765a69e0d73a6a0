#include <stdio.h>

#include "support/tables.h"
#include "table/choose.h"
#include "table/nearest.h"

#define ABC "a,b,c\n1,2,3\n"

/* `expected` is the chosen indexes, or else words of the refusal. Lists are comma-separated. A model of "?,?" has two
 * columns without names, and none at all means a fit. */
static const struct choice_case {
    const char *body, *expected, *columns, *exclude, *claimed, *model;
} CASES[] = {
    {ABC, "0 1 2", .columns = "*"},
    {ABC, "2 0", .columns = "c,0"},
    {ABC, "0 2", .exclude = "b"},
    {ABC, "0", .exclude = "1", .claimed = "c"},
    {ABC, "cannot be an input too", .columns = "a,c", .claimed = "c"},
    {ABC, "names column \"a\" twice", .columns = "a,0"},
    {ABC, "the table lacks", .columns = "3"},
    {ABC, "leaves no column", .columns = ""},
    {ABC, "no column of numbers is left", .exclude = "*"},
    {"1,x,0\n1,2,3\n", "2 0", .columns = "0,1"},
    {"width,height\n1,2\n", "did you mean \"height\"?", .exclude = "Hieght"},
    {"[[1,2]]", "has no names", .columns = "a"},
    {"a,a,b\n1,2,3\n", "more than one column is named \"a\"", .columns = "a"},
    {"a,a,b\n1,2,3\n", "1 2", .exclude = "0"},
    {"a,a,1\n1,2,3\n", "write 1 for the index or \"1\" for the name", .exclude = "1"},
    {"0,1\n1,2\n", "0 1", .model = "a,b"},
    {",0,1\n0,1,2\n", "1 2", .model = "a,b"},
    {"0,1\n1,2\n", "1 0", .model = "1,0"},
    {"id,Customer ID,userId,index,grid,price_index\n9,1,5,0,1,1\n2,2,3,1,2,2\n", .expected = "4 5"},
    {"id,site_id,run_id\n3,1,1.5\n1,1,2\n3,2,3\n", .expected = "0 1 2"},
    {"id,x\n1,1\n2,2\n", "0 1", .columns = "id,x"},
    {"Unnamed: 0,x,empty,word\n0,1,,a\n1,2,NA,b\n", .expected = "1"},
    {ABC, "2 0", .model = "c,a"},
    {ABC, "2 0", .columns = "a,c", .model = "c,a"},
    {ABC, "1 2", .columns = "b,c", .model = "x,c"},
    {ABC, "the model needs the column \"d\"", .model = "a,d"},
    {ABC, "which the options leave out", .exclude = "a", .model = "a,b"},
    {"id,x\n1,\n", "0 1", .model = "id,x"},
    {ABC, "0 1 2", .model = "?,?,?"},
    {ABC, "the model has 2 columns and the data has 3", .model = "?,?"},
    {"id,name,x,y\n1,a,2,\n", "2 3", .model = "?,?"},
    {"[[1,null]]", "0 1", .model = "a,b"},
    {"[[1,null,2]]", "0 2", .model = "a,b"},
    {"1.5,2", "0 1", .model = "a,b"},
    {"[{\"a\":1,\"b\":2}]", "records have no order", .model = "?,?"},
    {"[{\"a\":1,\"b\":2}]", "1 0", .columns = "b,a", .model = "?,?"},
};

static table_references references(fitd_run *run, const char *list)
{
    span *items = NULL;
    size_t count = 0;
    if (list)
        assert_ok(run, delimited_split_list(run, span_of(list), "list", &items, &count));
    return (table_references){.given = list != NULL, .count = count, .items = items};
}

static fitd_status choose(fitd_run *run, const struct choice_case *each, const table *data, table_selection *chosen)
{
    size_t claimed = FITD_NONE;
    if (each->claimed)
        assert_ok(run, table_find(run, data, span_of(each->claimed), TABLE_SENT_AS_TEXT, "target", &claimed));
    table_choice choice = {.columns = references(run, each->columns),
                           .exclude = references(run, each->exclude),
                           .claimed = &claimed,
                           .claimed_count = 1};
    if (!each->model)
        return table_choose(run, data, &choice, chosen);
    table_references model = references(run, each->model);
    const char *names[3];
    for (size_t i = 0; i < model.count; i++)
        names[i] = span_copy(run, model.items[i]);
    return table_match(run, data, &choice, each->model[0] == '?' ? NULL : names, NULL, model.count, chosen);
}

START_TEST(columns_are_chosen_and_matched)
{
    const struct choice_case *each = &CASES[_i];
    fitd_run *run = test_run_open(1);
    table data;
    table_selection chosen;
    reading_case body = {.body = each->body, .options.header = strchr(each->body, '\n') ? DIALECT_HEADER_YES : 0};
    assert_ok(run, test_read_table(run, &body, &data));
    if (choose(run, each, &data, &chosen) == FITD_OK) {
        char found[64] = "";
        for (size_t i = 0; i < chosen.count; i++)
            snprintf(found + strlen(found), 8, i ? " %zu" : "%zu", chosen.indexes[i]);
        ck_assert_str_eq(found, each->expected);
    } else {
        ck_assert_int_eq(fitd_status_of(run), FITD_UNUSABLE);
        ck_assert_msg(strlen(each->expected) > 8 && strstr(fitd_error_of(run)->detail, each->expected), "%s",
                      fitd_error_of(run)->detail);
    }
    test_run_close(run);
}
END_TEST

START_TEST(slips_find_their_names)
{
    const char *names[] = {"seed", "components", "covariance", "max_iterations"};
    const char *slips[] = {"SEDE", "n_components", "covariance_type", "max_iter"};
    bool close;
    for (int i = 0; i < COUNT_OF(slips); i++) {
        ck_assert_uint_eq(nearest_name(span_of(slips[i]), names, COUNT_OF(names), &close), i);
        ck_assert(close);
    }
    nearest_name(span_of("bandwidth"), names, COUNT_OF(names), &close);
    ck_assert(!close);
}
END_TEST

START_TEST(quoted_text_is_short_valid_and_on_one_line)
{
    span_shown mended = span_show(span_of("a\nb\xFF"));
    ck_assert_str_eq(mended.text, "a b\xEF\xBF\xBD");
    const char *accents = "éééééééééééééééééééééééééééééééééééééééééééééééééé";
    span_shown shown = span_show(span_of(accents));
    ck_assert_str_eq(shown.text + strlen(shown.text) - strlen("é…"), "é…");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, columns_are_chosen_and_matched, 0, COUNT_OF(CASES));
    tcase_add_test(tests, slips_find_their_names);
    tcase_add_test(tests, quoted_text_is_short_valid_and_on_one_line);
}
