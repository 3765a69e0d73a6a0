/* The choice among JSON, CSV and an event stream. */
#include "api/call/accept.h"
#include "support/suite.h"

static const struct {
    const char *accept;
    bool csv;
} CASES[] = {
    {NULL, false},
    {"", false},
    {"*/*", false},
    {"text/csv", true},
    {"Text/CSV; charset=utf-8", true},
    {"text/*", true},
    {"*/*, text/csv", true},
    {"text/csv, application/json", true},
    {"application/json, text/csv", false},
    {"application/json;q=0.5, text/csv;q=0.9", true},
    {"text/csv; q=0.5, */*", false},
    {"text/csv;q=0", false},
    {"text/*, text/csv;q=0", false},
    {"text/csv, text/event-stream", true},
    {"application/json, text/plain, */*", false},
    {"text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8", false},
    {",;;q=,text/csv;", true},
};

START_TEST(csv_is_sent_only_where_it_ranks_first)
{
    ck_assert_msg((accept_writer(CASES[_i].accept) == &CSV_WRITER) == CASES[_i].csv, "Accept: %s", CASES[_i].accept);
}
END_TEST

static const struct {
    const char *accept;
    bool events;
} STREAMS[] = {
    {NULL, false},
    {"*/*, text/*", false},
    {"text/event-stream", true},
    {"application/json;q=0, Text/Event-Stream; q=0.1", true},
    {"text/event-stream;q=0, */*", false},
    {"text/event-stream;seq=0", true},
    {"text/event-stream-like", false},
    {"application/json, text/event-stream;q=0.1", false},
    {"text/event-stream;q=0.9, text/csv", false},
    {"text/event-stream;q=0.5, */*", false},
    {"application/json, text/event-stream", true},
    {"application/json;q=0.4, text/event-stream;q=0.5, text/html", true},
};

START_TEST(events_are_sent_only_where_they_are_named_and_not_outranked)
{
    ck_assert_msg(accept_names_events(STREAMS[_i].accept) == STREAMS[_i].events, "Accept: %s", STREAMS[_i].accept);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, events_are_sent_only_where_they_are_named_and_not_outranked, 0,
                        sizeof STREAMS / sizeof *STREAMS);
    tcase_add_loop_test(tests, csv_is_sent_only_where_it_ranks_first, 0, sizeof CASES / sizeof *CASES);
}
