#include <math.h>

#include "support/tables.h"

#define PLAIN "a b: 1.5 2, 3 4"
#define CASE(text, result, ...)                                                                                        \
    {                                                                                                                  \
        .body = (text), .expected = (result), .options = { __VA_ARGS__ }                                               \
    }

static const reading_case DELIMITERS[] = {
    READS("a,b\n1.5,2\n3,4\n", PLAIN),
    READS("a,b\r\n1.5,2\r\n3,4", PLAIN),
    READS("a,b\r1.5,2\r3,4\r\x1A", PLAIN),
    READS("\xEF\xBB\xBF\"a\",\"b\"\n\"1.5\",\"2\"\n \"3\" , \"4\" \n", PLAIN),
    READS("a\tb\n1.5\t2\n3\t4\n", PLAIN),
    READS("a;b\n1,5;2\n3;4\n", PLAIN),
    READS("a|b\n1.5|2\n3|4\n", PLAIN),
    READS("a, b\n1.5, 2\n3, 4\n", PLAIN),
    READS("a,\tb\n1.5,\t2\n3,\t4\n", PLAIN),
    READS("   a   b\n 1.5   2  \n   3   4\n", PLAIN),
    READS("a b\n1,5 2\n3,0 4\n", PLAIN),
    READS("a b n\n1,5 2,0 x\n3,0 4,0 y\n", PLAIN " !ignored_column"),
    READS("name,a\nRun 1 1,5\nRun 1 2,7\n", "a: 5, 7 !ignored_column"),
    READS("a\t\tb\n1.5\t2\n3\t\t4\n", PLAIN),
    READS("a,b,\n1.5,2,\n3,4,\n", PLAIN),
    READS("a,b\n1.5,2,\n3,4,\n", PLAIN),
    READS("a,b,\n1.5,2\n3,4\n", PLAIN),
    READS("sep=;\na;b\n1.5;2\n3;4\n", PLAIN),
    READS("a,b\n\"1,5\",2\n3,4\n", PLAIN),
    READS("a,b,note\n1.5,2,x;y\n3,4,\"say \"\"hi\"\",\nthen go\"\n", PLAIN " !ignored_column"),
    READS("a,b,note\n1.5,2,5\" pipe\n3,4,it's\n", PLAIN " !ignored_column"),
    READS("\"a \"\"x\"\"\",\"b, c\"\n1,2\n", "a \"x\" b, c: 1 2"),
    READS("длина,重さ\n1,2\n", "длина 重さ: 1 2"),
    READS("a,b\n1,\"2\n3,4\n", "400 unclosed_quote: row 0 (line 2)"),
    READS("a,b\n1,2\n3,\"4\"x\n", "400 malformed_text: line 3"),
    READS("a,b\n1,2\n\n3,4,5\n6,7\n", "422 ragged_row: row 1 (line 4)"),
    READS("a,b\n1,2\n3\n6,7\n", "422 ragged_row: has 1 cell"),
    READS("a,b\n1,5,2,5\n3,5,4,5\n", "422 ragged_row: the header has 2"),
    READS("a,b\n3,6,79\n1,8,54\n", "422 ragged_row: the header has 2"),
    READS("a,b,c\n1,2\n3,4\n", "422 ragged_row: the header has 3"),
    READS("a,b1.5,23,4", "422 one_line: --data-binary"),
    READS("a,b", "422 empty_table: --data-binary"),
    READS("a,b\n", "422 empty_table"),
    CASE("\"\"", "422 empty_table", .delimiter = ';'),
    CASE(",\n,\n", "422 empty_table", .delimiter = ','),
    READS(",,\n,,\n", "422 no_columns: first cell is \",,\""),
    READS("a,b\nx,y\n", "422 no_columns"),
    READS("a,b\n1,2\n\xE9,4\n", "400 malformed_text: line 3 is not UTF-8"),
};

static const reading_case ONE_COLUMN[] = {
    READS("1\n2.5\n", "1, 2.5"),
    READS("wait time\n1\n\"\"\nNA\n2\n", "wait time: 1, NA, NA, 2"),
    READS("x\n3,6\n2\n1,8\n", "x: 3.6, 2, 1.8"),
    READS("x\n12 %\n7 %\n", "x: 12, 7"),
    READS("x\n3,6\n1,8\n", "422 ambiguous_table: delimiter"),
    CASE("x\n3,6\n1,8\n", "x: 3.6, 1.8", .decimal_mark = ','),
    CASE("x\n3,6\n1,8\n", "3 6, 1 8", .delimiter = ','),
    CASE("3,6\n1,8\n", "3.6, 1.8", .decimal_mark = ','),
    READS("3,06\n1,8\n", "422 ambiguous_table: \"3,06\", may be one number"),
    READS("x\n3,06\n1,8\n", "x: 3.06, 1.8"),
    READS("y,m\n2020,06\n2021,11\n", "y m: 2020 6, 2021 11"),
    READS("3,6\n1,8\n", "3 6, 1 8"),
    READS("$53,404.53\n$49,120.00\n", "53404.53, 49120"),
    READS("53,404.53\n49,020.10\n", "53404.53, 49020.1"),
    READS("1,204.50\n980.25\n2,300.00\n", "1204.5, 980.25, 2300"),
    READS("53,804.53\n49,120.75\n", "422 ambiguous_table: delimiter"),
    READS("53,404.5\n53,420.1\n53,391.0\n53,455.2\n53,410.9\n", "422 ambiguous_table: delimiter"),
    READS("25,180.5\n31,165.0\n", "25 180.5, 31 165"),
    READS("n,x\n53,804.53\n49,020.75\n", "n x: 53 804.53, 49 20.75"),
    READS("3,6\n1,8\n2\n", "422 ragged_row: decimal_mark"),
    READS("Times of the eruptions\nx\n1\n2\n", "x: 1, 2"),
    READS("x\nn.d.\n1\n2\n", "422 bad_cell: row 0 (line 2)"),
    READS("x\n1\n\n2\n", "x: 1, 2 !empty_rows"),
};

static const reading_case TOPS[] = {
    READS("Survey\na,b\n1.5,2\n3,4\n", PLAIN),
    READS("Survey,\n,\na,b\n1.5,2\n3,4\n", PLAIN),
    READS("Survey,\na,b\n1.5,2\n3,4\n", PLAIN),
    READS("Field survey, May 2020\na,b\n1.5,2\n3,4\n", PLAIN),
    READS("Who,Sizes,\nn,a,b\nx,1.5,2\ny,3,4\n", PLAIN " !ignored_column"),
    READS("Survey\n\"\"\nx\n1\n2\n", "x: 1, 2"),
    READS(",x\nbob,n.d.\nann,1\ncy,2\n", "422 bad_cell: \"n.d.\""),
    READS("Rows,2\n\na,b\n1.5,2\n3,4\n", PLAIN),
    READS("Survey of May 2020\na b\n1.5 2\n3 4\n", PLAIN),
    READS("# 1,2\n# it's 5\" wide, \"or so\n\na,b\n1.5,2\n3,4\n", PLAIN),
    READS("# a b\n1.5 2\n3 4\n", PLAIN),
    READS("# run 7\n#a b\n1.5 2\n3 4\n", PLAIN),
    READS("# a,b\n1.5,2\n3,4\n", PLAIN),
    READS("# a, b\n1.5 2\n3 4\n", PLAIN),
    READS("# a b\n1.5,2\n3,4\n", PLAIN),
    READS("# t (s)\tb\n1.5\t2\n3\t4\n", "t (s) b: 1.5 2, 3 4"),
    READS("# x\n1\n2\n", "x: 1, 2"),
    READS("# of items,b\n1.5,2\n3,4\n", "# of items b: 1.5 2, 3 4"),
    READS("# three words here\n1.5 2\n3 4\n", "1.5 2, 3 4"),
    READS("# Old Faithful, August\n1.5,2\n3,4\n", "1.5 2, 3 4"),
    READS("# x y\na b\n1.5 2\n3 4\n", PLAIN),
    CASE("# a b\n1.5 2\n3 4\n", "1.5 2, 3 4", .header = DIALECT_HEADER_NO),
    READS("#9,9\n1.5,2\n3,4\n", "1.5 2, 3 4"),
    READS("#,a,b\n1,1.5,2\n2,3,4\n", PLAIN " !ignored_column"),
    READS("name,a,b\n#1,1.5,2\n#2,3,4\n", PLAIN " !ignored_column"),
    READS("#fff,1.5,2\n#abc,3,4\n", "1.5 2, 3 4 !ignored_column"),
    READS("a,b\n1,2\n# note\n3,4\n", "422 ragged_row: line 3"),
    READS(",a,b\n0,1.5,2\n1,3,4\n", PLAIN " !ignored_column"),
    READS(",0,1\n0,1.5,2\n1,3,4\n", "0 1: 1.5 2, 3 4 !ignored_column"),
    READS("\"a\" \"b\"\n\"7\" 1.5 2\n\"9\" 3 4\n", PLAIN " !ignored_column"),
    READS("a\tb\nx\t1.5\t2\ny\t3\t4\n", PLAIN " !ignored_column"),
    READS("a b\n1 1.5 2\n2 3 4\n", PLAIN " !ignored_column"),
    READS("a b\n0 1.5 2\n1 3 4\n", PLAIN " !ignored_column"),
    READS("      a  b\n7   1.5  2\n12  3.0  4\n", PLAIN " !ignored_column"),
    READS("  First run\n7   1.5  2\n12  3.0  4\n", "7 1.5 2, 12 3 4"),
    CASE("Source,Bank,\n\nUpdated,2024-01-01,\n\nland,code,unit,1960,1961,\nx,X,m,1.5,2,\ny,Y,m,3,4,\n",
         "1960 1961: 1.5 2, 3 4 !ignored_column !ignored_column !ignored_column", .header = DIALECT_HEADER_YES),
    READS("a,b\n\n1,5,2,5\n3,5,4,5\n", "422 ragged_row: the header has 2"),
    READS("Nr.;a;b\n1;1,5;2\n2;3;4\n", PLAIN " !ignored_column"),
    READS("5.1,3,setosa\n4.9,2,setosa\n", "5.1 3, 4.9 2 !ignored_column"),
    READS("bob,25,180\nann,30,170\ncy,41,165\n", "25 180, 30 170, 41 165 !ignored_column"),
    READS("bob,NA\nann,1\ncy,2\n", "NA, 1, 2 !ignored_column"),
    READS("NA,NA\n1,2\n", "NA NA, 1 2"),
    READS("name,2023,2024\nx,1,2\ny,3,4\n", "422 ambiguous_table: \"name,2023,2024\""),
    CASE("name,2023,2024\nx,1,2\n", "2023 2024: 1 2 !ignored_column", .header = DIALECT_HEADER_YES),
    CASE("name,2023,2024\nx,1,2\n", "2023 2024, 1 2 !ignored_column", .header = DIALECT_HEADER_NO),
    READS("2023,2024\n1,2\n3,4\n", "422 ambiguous_table: header"),
    READS("2023,2024\n2001,2010\n1990,1995\n", "2023 2024, 2001 2010, 1990 1995"),
    READS("0,1\n0.5,0.25\n0.1,0.7\n0.3,0.2\n", "422 ambiguous_table: header"),
    READS("3.1,80 min\n1,2\n3,4\n", "422 ambiguous_table: 80 min"),
    READS("0,1\n1.5,2.0\n3.0,4.0\n", "0 1: 1.5 2, 3 4"),
    READS("0,1,kind\n1.5,2.0,x\n3.0,4.0,y\n", "0 1: 1.5 2, 3 4 !ignored_column"),
    READS("0\n1.5\n3.0\n", "0: 1.5, 3"),
    READS("0\n4\n0\n2\n", "0, 4, 0, 2"),
    READS("0,1,2\n9,8,7\n5,6,7\n7,7,9\n4,5,6\n6,3,5\n", "0 1 2: 9 8 7, 5 6 7, 7 7 9, 4 5 6, 6 3 5"),
    READS("0,1\n1,1\n0,0\n0,1\n", "422 ambiguous_table: header"),
    READS("0,1,2\n1,2.7,5\n2,7.4,6\n3,20.1,7\n4,54.6,8\n5,148.4,9\n", "422 ambiguous_table: header"),
    READS("0.0,1.0\n1.5,2.0\n", "0 1, 1.5 2"),
    READS("a,b\nmin,kg\n1.5,2\n3,4\n", PLAIN " !ignored_row"),
    READS("n,a,b\n,°C,%\nx,1.5,2\ny,3,4\n", PLAIN " !ignored_row !ignored_column"),
    READS("x\n[kg]\n1\n2\n", "x: 1, 2 !ignored_row"),
    READS("x\nkg\n1\n2\n", "422 bad_cell: holds units"),
    READS("a,b\nnd,nd\n1,2\n3,nd\n5,6\n", "422 bad_cell: `missing`"),
    CASE("x,y\na,b\n1.5,2\n3,4\n", PLAIN, .skip_lines = {true, 1}),
    READS("Bench log\nTwo were kept today\n\nSee the notes\n1.5 2\n3 4\n5 6\n", "422 ambiguous_table: skip_lines=4"),
    READS("Site,Oslo\nYear,1985\nBy,Bo\na,b\n1.5,2\n3,4\n5,6\n", "422 ambiguous_table: skip_lines=3"),
    READS("Bench,log\nTwo,were,kept\na,b,\n1.5,2\n3,4\n5,6\n", "422 ambiguous_table: skip_lines=2"),
    CASE("1 2\r\n\r\n3 4 5\r\na,b\r\n1.5,2\r\n3,4\r\n", PLAIN, .skip_lines = {true, 3}),
    CASE("a,b\n1,2\n", "422 empty_table: skip_lines", .skip_lines = {true, 9}),
    READS("% x\n@RELATION r\n\n@attribute a real\n@attribute b real\n@DATA\n1,2\n",
          "422 ambiguous_table: ARFF file; save it as CSV, or set skip_lines=6"),
    CASE("@relation r\n@attribute a real\n@data\n1\n2\n", "1, 2", .skip_lines = {true, 3}),
    READS("5\n1,2\n3,4\n", "422 ragged_row: line 1"),
    READS("a,a\n1,2\n", "422 repeated_column: \"a\""),
};

static const reading_case NUMBERS[] = {
    READS("a,b\n+1,.5\n-2.,1E3\n007,\xC2\xA0 4\n", "a b: 1 0.5, -2 1000, 7 4"),
    READS("a,b\n1,\n2,NA\n3,n/a\n4,#N/A\n5,nan\n6,NULL\n7,0\n", "a b: 1 NA, 2 NA, 3 NA, 4 NA, 5 NA, 6 NA, 7 0"),
    READS("a,b\n1,\"$1,000.50\"\n2,-$3\n3,$-4\n4,($5.00)\n5,6\n", "a b: 1 1000.5, 2 -3, 3 -4, 4 -5, 5 6"),
    READS("a;b\n1;1.000,5 €\n2;−2\xC2\xA0€\n3;4,5-\n", "a b: 1 1000.5, 2 -2, 3 -4.5"),
    READS("a;b\n1 234,5;1'234.5\n1\xE2\x80\xAF"
          "000;12,34,567\n",
          "a b: 1234.5 1234.5, 1000 1234567"),
    READS("a;b\n1;1.234,5 kr.\n2;kr. 3\n3;4 kr\n", "a b: 1 1234.5, 2 3, 3 4"),
    READS("a,b\n1, $1.50 \n2, $-   \n3, $(3.00)\n", "a b: 1 1.5, 2 0, 3 -3"),
    READS("a;b\n1; -   € \n2; 2,50 € \n", "a b: 1 0, 2 2.5"),
    READS("a,b\n1,$1.50\n2,-\n", "422 bad_cell: \"-\""),
    READS("a,b\n1,12%\n2,0.5 %\n", "a b: 1 12, 2 0.5"),
    READS("a,b\n1,12%\n2,0.5\n", "422 bad_cell: row 1 (line 3) of column \"b\": \"0.5\""),
    READS("a,b\n1,$1\n2,€2\n", "422 bad_cell: \"€2\""),
    READS("a;b\n1;2,5\n2;3.5\n", "422 bad_cell: \"3.5\""),
    READS("a;b\n1;2\n2;1.250\n", "422 ambiguous_table: \"1.250\""),
    CASE("a;b\n1;1.250\n", "a b: 1 1250", .decimal_mark = ','),
    CASE("a;b\n1;1.250\n", "a b: 1 1.25", .decimal_mark = '.'),
    READS("a;b\n1,5;1.250\n", "a b: 1.5 1250"),
    READS("a;b\n1.5;1.250\n", "a b: 1.5 1.25"),
    READS("a;b\n1;1.250\n2;0.250\n", "a b: 1 1.25, 2 0.25"),
    READS("a;b\n1;1,250\n", "a b: 1 1.25"),
    READS("a,b\n1,1.250\n", "a b: 1 1.25"),
    READS("a\tb\n1\t1,250\n", "422 ambiguous_table: decimal_mark"),
    READS("a,b\n1,\"1,250\"\n", "422 ambiguous_table: decimal_mark"),
    READS("a,b\n1,\"1,250\"\n2,980\n", "a b: 1 1250, 2 980"),
    READS("a,b\n1,\"$1,250\"\n", "a b: 1 1250"),
    READS("a,b\n1,2\n3,\"1,2,3\"\n", "422 bad_cell: \"1,2,3\""),
    READS("a,b\n1,2\n3,0x10\n", "422 bad_cell: \"0x10\""),
    READS("a,b\n1,2\n3,--4\n", "422 bad_cell: \"--4\""),
    READS("a,b\n1,2\n3,inf\n", "422 bad_cell: too large"),
    READS("a,b\n1,2\n3,1e200\n", "422 bad_cell: \"1e200\" is too large"),
    READS("day;time;a\n01.02.2024;10:30;1\n2024-02-02;11:00;2\n", "a: 1, 2 !ignored_column !ignored_column"),
};

static const table_codes CODES = {2, (const span[]){{"n.d.", 4}, {"-999", 4}}, {NAN, -999}};

static const reading_case GAPS[] = {
    READS("a,b\n1,?\n.,2\n***,3\n4,*****\n5,..\n", "a b: 1 NA, NA 2, NA 3, 4 NA, 5 NA"),
    READS("***,1\n2,3\n", "NA 1, 2 3"),
    READS("a,b\n1,-\n2,3\n", "422 bad_cell: `missing`"),
    CASE("n.d.,1\n-999.0,2\n3,\"n.d.\"\n4,-999\n", "NA 1, NA 2, 3 NA, 4 NA", .codes = &CODES),
    CASE("a;b\n-999,00;1,5\n2;3\n", "a b: NA 1.5, 2 3", .codes = &CODES),
    CASE("[[-999,1],[2,\"n.d.\"],[3,\"?\"]]", "NA 1, 2 NA, 3 NA", .codes = &CODES),
    READS("a,note\n1,late\n2,\n3,7\n4,redo\n", "a: 1, 2, 3, 4 !ignored_column"),
    READS("a;b\n1;1.5\n2;2,5\n3;3,5\n4;4,5\n", "422 bad_cell: \"2,5\""),
};

START_TEST(missing_cells_and_remarks_are_told_from_numbers)
{
    assert_reading(&GAPS[_i]);
}
END_TEST

static const reading_case LAST_ROWS[] = {
    READS("a,b\n\n1.5,2\n3,4\n,\n\"\",\"\"\n\n", PLAIN " !empty_rows"),
    READS("a,b\n\n1.5,2\n3,4\n\n\n", PLAIN),
    READS("a,b\r\n1.5,2\r\n3,4\r\n,\r\n", PLAIN),
    CASE("a,b\n,\n1.5,2\n,\n3,4\n,\n\n", "a b: NA NA, 1.5 2, NA NA, 3 4, NA NA", .for_prediction = true),
    CASE("a,b\r\n1.5,2\r\n3,4\r\n,\r\n", PLAIN " !empty_rows", .for_prediction = true),
    CASE("a,b\r\n1.5,2\r\n3,4\r\n\r\nSource: \"us\r\n\r\n", PLAIN, .skip_footer = {true, 1}),
    CASE("a,b\n1.5,2\n3,4\n5,6\n\n7,8", PLAIN, .skip_footer = {true, 3}),
    CASE("a,b\n1,2\n", "422 empty_table: skip_footer", .skip_footer = {true, 5}),
    CASE("n,a\nx,1\ny,2\nTotal,3\n", "a: 1, 2, 3 !ignored_column", .skip_footer = {true, 0}),
    READS("a,b\n1.5,2\n3,4\nSource: us\n", "422 ragged_row: skip_footer"),
    READS("a,b\n1.5,2\n,\n3,4\n", PLAIN " !empty_rows"),
    READS("n,a,b\nx,1.5,2\ny,3,4\nTotal,4.5,6\n", PLAIN " !ignored_row !ignored_column"),
    READS("a,b\n1.5,2\n3,4\nGrand total:,6\n", PLAIN " !ignored_row"),
    READS("n,a\nx,100.33\ny,100.33\nSum,200.67\n", "a: 100.33, 100.33 !ignored_row !ignored_column"),
    READS("n,a\nx,1\ny,2\nTotal,4\n", "a: 1, 2, 4 !ignored_column"),
    READS("n,a\nWinter,1\nSpring,2\nSummer,3\n", "a: 1, 2, 3 !ignored_column"),
    READS("a,b\n1,2\n3,4\nTotal,7\n", "422 bad_cell: \"Total\""),
    READS("n,a,b\nx,1,2\ny,3,4\nTotal,4,3\n", "422 ambiguous_table: line 4, \"Total,4,3\""),
    READS("n,a,b\r\nx,1,2\r\ny,3,4\r\nTotal,4,6\r\n,,\r\n\r\nMean,2,3\r\n",
          "a b: 1 2, 3 4 !ignored_row !ignored_column"),
    READS("n,a,b\nShell,0,2\nBP,1,4\nTotal,1,3\n", "a b: 0 2, 1 4, 1 3 !ignored_column"),
    READS("n,a,b\nx,1.5,2\ny,3,4\nColumn sums,4.5,6\n", PLAIN " !ignored_row !ignored_column"),
    READS("n,a,b\nx,1.5,2\ny,3,4\n**ИТОГО**,4.5,6\n", PLAIN " !ignored_row !ignored_column"),
    READS("n,a\nx,1\ny,2\nFall,3\n", "a: 1, 2, 3 !ignored_column"),
    READS("n,a\nx,1\nx,2\nx Total,3\ny,5\ny Total,5\nGrand Total,8\n", "422 ambiguous_table: line 7"),
    READS("a,b\n1,2\n3,4\n4,6\n", "a b: 1 2, 3 4, 4 6"),
};

START_TEST(delimiters_quotes_and_line_ends_are_found)
{
    assert_reading(&DELIMITERS[_i]);
}
END_TEST

START_TEST(one_column_is_not_cut_within_its_numbers)
{
    assert_reading(&ONE_COLUMN[_i]);
}
END_TEST

START_TEST(titles_and_headers_are_told_from_rows)
{
    assert_reading(&TOPS[_i]);
}
END_TEST

START_TEST(numbers_are_read_alike_within_a_column)
{
    assert_reading(&NUMBERS[_i]);
}
END_TEST

START_TEST(only_empty_lines_and_true_totals_are_left_out)
{
    assert_reading(&LAST_ROWS[_i]);
}
END_TEST

START_TEST(a_list_keeps_quoted_commas_and_empty_items)
{
    fitd_run *run = test_run_open(1);
    span *items;
    size_t count;
    assert_ok(run, delimited_split_list(run, span_of(" a b ,\"c, \"\"d\"\"\",\ne,"), "columns", &items, &count));
    const char *expected[] = {"a b", "c, \"d\"", "", "e", ""};
    ck_assert_uint_eq(count, COUNT_OF(expected));
    for (size_t i = 0; i < count; i++)
        ck_assert(span_is(items[i], expected[i]));
    assert_ok(run, delimited_split_list(run, span_of(""), "columns", &items, &count));
    ck_assert_uint_eq(count, 0);
    ck_assert_int_eq(delimited_split_list(run, span_of("a,\"b"), "columns", &items, &count), FITD_UNUSABLE);
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, delimiters_quotes_and_line_ends_are_found, 0, COUNT_OF(DELIMITERS));
    tcase_add_loop_test(tests, one_column_is_not_cut_within_its_numbers, 0, COUNT_OF(ONE_COLUMN));
    tcase_add_loop_test(tests, titles_and_headers_are_told_from_rows, 0, COUNT_OF(TOPS));
    tcase_add_loop_test(tests, numbers_are_read_alike_within_a_column, 0, COUNT_OF(NUMBERS));
    tcase_add_loop_test(tests, only_empty_lines_and_true_totals_are_left_out, 0, COUNT_OF(LAST_ROWS));
    tcase_add_loop_test(tests, missing_cells_and_remarks_are_told_from_numbers, 0, COUNT_OF(GAPS));
    tcase_add_test(tests, a_list_keeps_quoted_commas_and_empty_items);
}
