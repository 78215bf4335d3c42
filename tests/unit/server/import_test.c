#include <iconv.h>
#include <string.h>

#include "server/import/roster.h"
#include "tests/unit/harness.h"

#define CLEAN                                                                                      \
    "team,team id,affiliation,ranked,username,name\n"                                              \
    "Wave Riders,7,North,yes,rider1,One\n"                                                         \
    "Wave Riders,,,,rider2,Two\n"                                                                  \
    "\"Load, Store\",,南校区,no,storer,三号\n"

#define CLEAN_RESULT                                                                               \
    "Wave Riders|7|North|ranked\nLoad, Store|-|南校区|unranked\n"                                  \
    "rider1|One|-|Wave Riders|-\nrider2|Two|-|Wave Riders|-\nstorer|三号|-|Load, Store|-\n"

static const char *text_of(const json_t *item, const char *key) {
    return json_get_text(item, key, "-");
}

/* One line for each team and account, or else for each error. */
static void describe(const char *bytes, size_t length, struct buffer *out) {
    struct roster roster;
    roster_read(bytes, length, &roster);
    size_t i;
    json_t *item;
    json_array_foreach(roster.errors, i, item) {
        buffer_printf(out, "row %d: %s\n", (int)json_get_integer(item, "row", -1),
                      text_of(item, "message"));
    }
    json_array_foreach(json_array_size(roster.errors) ? NULL : roster.teams, i, item) {
        buffer_printf(out, "%s|%s|%s|%s\n", text_of(item, "name"), text_of(item, "external_id"),
                      text_of(item, "affiliation"),
                      json_get_flag(item, "ranked") ? "ranked" : "unranked");
    }
    json_array_foreach(json_array_size(roster.errors) ? NULL : roster.accounts, i, item) {
        buffer_printf(out, "%s|%s|%s|%s|%s%s\n", text_of(item, "username"),
                      text_of(item, "display_name"), text_of(item, "password"),
                      text_of(item, "team"), text_of(item, "team_id"),
                      json_get_flag(item, "organiser") ? "|organiser" : "");
    }
    roster_free(&roster);
}

static void expect_bytes(const char *bytes, size_t length, const char *expected) {
    struct buffer result = {0};
    describe(bytes, length, &result);
    EXPECT_CONTAINS(buffer_text(&result), expected);
    if (strncmp(expected, "row ", 4) != 0)
        CU_ASSERT_EQUAL(result.length, strlen(expected));
    buffer_free(&result);
}

static void expect(const char *text, const char *expected) {
    expect_bytes(text, strlen(text), expected);
}

static void saved_forms_give_the_clean_result(void) {
    expect(CLEAN, CLEAN_RESULT);
    expect("\xef\xbb\xbf" CLEAN "\n\n,,,\n", CLEAN_RESULT);
    expect("Teams, spring round\n[draft]\n\n" CLEAN, CLEAN_RESULT);
    expect("sep=;\r\nTEAM NAME;Team_ID;School;Ranked;User Name;Full name;Shirt;\r\n"
           "Wave Riders ;=\"7\";North;TRUE;rider1;One;M;\r\n;;;;\r\n"
           "wave riders;7;;;rider2\u00a0;Two;;\r\nLoad, Store;;南校区;No;storer;三号;;",
           CLEAN_RESULT);
    expect("队名\t队号\t学校\t参与排名\t用户名1\t姓名1\t用户名2\t姓名2\n"
           "Wave Riders\t7\tNorth\t是\trider1\tOne\trider2\tTwo\n"
           "Load, Store\t\t南校区\t否\tstorer\t三号\n",
           CLEAN_RESULT);
}

static void encodings_give_the_clean_result(void) {
    const char *const encodings[] = {"UTF-16", "UTF-32"};
    for (size_t i = 0; i < sizeof encodings / sizeof *encodings; i++) {
        char clean[] = CLEAN, encoded[1024], *from = clean, *to = encoded;
        size_t left = strlen(clean), room = sizeof encoded;
        iconv_t converter = iconv_open(encodings[i], "UTF-8");
        REQUIRE(iconv(converter, &from, &left, &to, &room) == 0);
        iconv_close(converter);
        expect_bytes(encoded, sizeof encoded - room, CLEAN_RESULT);
    }
}

static void people_alone_are_teams_of_one(void) {
    expect("username,password\nsolo,long-enough\n", "solo|-|-|ranked\nsolo|-|long-enough|solo|-\n");
}

static void empty_ids_do_not_collide(void) {
    expect("team,team id\nA,\nB,\n", "A|-|-|ranked\nB|-|-|ranked\n");
    expect("teams\t1\n\t\t1\tA\n\t\t1\tB\n", "A|-|-|ranked\nB|-|-|ranked\n");
    expect("[{\"id\":\"\",\"name\":\"A\"},{\"id\":\"\",\"name\":\"B\"}]",
           "A|-|-|ranked\nB|-|-|ranked\n");
    expect("team,team id\nA,1\n\nB,1\n", "row 4: The ID \"1\" is also that of team \"A\" in row 2");
}

static void icpc_files_are_read(void) {
    expect("teams\t1\n007\t24314\t4\tThe \"Waves\"\tNorth\tN\tNLD\n",
           "The \"Waves\"|7|North|ranked\n");
    expect("accounts\t1\nteam\tWaves\tteam-007\tB!5MWJiy\nadmin\tJury\tjury\t\n",
           "team-007|Waves|B!5MWJiy|-|7\njury|Jury|-|-|-|organiser\n");
    expect("{\"organizations\":[{\"id\":\"n\",\"name\":\"North\"}],"
           "\"teams\":[{\"id\":7,\"name\":\"Waves\",\"organization_id\":\"n\",\"hidden\":true}],"
           "\"accounts\":[{\"username\":\"w\",\"type\":\"team\",\"team_id\":\"7\"}]}",
           "Waves|7|North|unranked\nw|-|-|-|7\n");
}

static void doubt_is_named_with_its_row(void) {
    expect("Title\nname,school\nA,B\n", "row 2: It is not clear whether the rows are teams or");
    expect("team,team name\nA,B\n", "row 1: The columns \"team\" and \"team name\" mean the same");
    expect("team,username\nA,x\n,y\n", "row 3: The team is blank");
    expect("team,username\nA,x\nB,X\n", "row 3: \"X\" is also in row 2");
    expect("team,username\nLoad, Store,x\n", "row 2: The row has more cells than the header");
    expect("team,username\nA,x\nTotal: 1\n", "row 3: \"Total: 1\" stands alone");
    expect("team,ranked\nA,maybe\n", "row 2: \"maybe\" does not say whether");
    expect("team,school\nA,North\nA,South\n", "row 3: Team \"A\" has another affiliation");
    expect("team,username,note\nA,x,\"open\nB,y,\n", "row 2: A quotation mark opens");
}

static void one_name_in_several_spellings_is_one_team(void) {
    expect("team,school,username\n"
           "Café Noir,Université X,a\nCafe\u0301 Noir,Universite\u0301\u00a0X,b\n"
           "Café\u00a0Noir,,c\nCafé  Noir,,d\nCAFÉ\u3000NOIR,,e\n\u200eCa\u00adfé No\u200bir,,f\n",
           "Café Noir|-|Université X|ranked\na|-|-|Café Noir|-\nb|-|-|Café Noir|-\n"
           "c|-|-|Café Noir|-\nd|-|-|Café Noir|-\ne|-|-|Café Noir|-\nf|-|-|Café Noir|-\n");
    expect("team,username,password\nA,\u1112\u1161\u11ab,two  spaces\n",
           "A|-|-|ranked\n한|-|two  spaces|A|-\n");
    expect("team\n👩\u200d💻\n", "👩\u200d💻|-|-|ranked\n");
    expect("[{\"name\":\"A  B\"},{\"name\":\"A\u00a0B\"}]",
           "row 2: Team \"A\u00a0B\" is also in row 1");
    expect("team,username\nBo's,a\nBo’s,b\n", "row 3: Team \"Bo’s\" looks like \"Bo's\" in row 2");
    expect("team,username\n队(1),a\n队（１）,b\n", "row 3: Team \"队（１）\" looks like");
    expect("team,username\nA-B,a\nA–B,b\n", "row 3: Team \"A–B\" looks like");
}

static void what_a_spreadsheet_changed_is_named(void) {
    const char *const changed[] = {"2.02301E+11", "2,02301E+11", "2E+11",
                                   "20230001.0",  "20230001,00", "20.230.001",
                                   "1-Mar",       "3月1日",      "110101199003071000"};
    for (size_t i = 0; i < COUNT_OF(changed); i++) {
        struct buffer file = {0}, fault = {0};
        buffer_printf(&file, "team;username\nA;%s\n", changed[i]);
        buffer_printf(&fault, "row 2: The username is \"%s\": a spreadsheet has taken", changed[i]);
        expect(buffer_text(&file), buffer_text(&fault));
        buffer_free(&file);
        buffer_free(&fault);
    }
    expect("team,team id\nA,7.0\n", "row 2: The team ID is \"7.0\"");
    expect("username,password\na,1.23457E+11\n", "row 2: The password is \"1.23457E+11\"");
    expect("accounts\t1\nteam\tA\t2.02301E+11\t\n", "row 2: The username is \"2.02301E+11\"");
    expect("team,username\n#NAME?,a\n",
           "row 2: The team name is \"#NAME?\", a spreadsheet's error");
    expect("team,username\nA,a\n同上,b\n", "row 3: The team name is \"同上\". Write it out");
    expect("team,username 1,username 2\nA,a,None\n", "row 2: The username is \"None\"");
    expect("team,username\n2.0,202301000001\n2.0,1e5\n",
           "2.0|-|-|ranked\n202301000001|-|-|2.0|-\n1e5|-|-|2.0|-\n");
}

static void members_columns_are_found_or_named(void) {
    const char *const headers[] = {
        "Team,Member 1 username,Member 1 name,Member 2 username,Member 2 name",
        "Team name *,Username (member #1),Name of member 1,Student 2's login,Member 2",
        "Team (required),1st team member username,First member name,\"Player2\nLogin\",name 2",
        "Team,Captain username,Captain name,Member username,Member name",
        "队名（必填）,队员一用户名,队员１姓名,队员2的账号,队员二",
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        struct buffer file = {0}, result = {0};
        buffer_printf(&file, "%s\nA,a,One,b,Two\n", headers[i]);
        describe(file.data, file.length, &result);
        EXPECT_CONTAINS(buffer_text(&result), "a|One|-|A|-\n");
        EXPECT_CONTAINS(buffer_text(&result), "b|Two|-|A|-\n");
        buffer_free(&file);
        buffer_free(&result);
    }
    expect("team,members\nA,a b\n", "row 1: The column \"members\" seems to list members");
    expect("team,学号\nA,20230001\n", "row 1: The column \"学号\" seems to list members");
    expect("team,username,Member B username\nA,a,b\n", "row 1: The column \"Member B username\"");
    expect("Your team,username\nA,a\n", "row 1: The column \"Your team\" seems to name teams");
    expect("Team,Person,\n,username,name\nA,a,One\n", "row 1: The header takes two rows");
    expect("team,username,GitHub account,Member email,Captain\nA,a,x,y,yes\nTEAM,Username,"
           "GitHub account,Member email,Captain\n",
           "A|-|-|ranked\na|-|-|A|-\n");
}

static void a_footer_is_no_team(void) {
    expect("team,school\nA,North\nTotal: 1 team\n", "row 3: \"Total: 1 team\" looks like a total");
    expect("team,username 1\nA,a\nTotal: 1 team\n", "row 3: \"Total: 1 team\" stands alone");
    expect("school,team,username\nN,A,a\n,By the jury\n", "row 3: \"By the jury\" stands alone");
    expect("team,username\nA,a\nTotal,40460007\n", "row 3: \"Total\" looks like a total");
    expect("no,team,username\n1,A,a\n合计,1,1\n", "row 3: \"合计\" looks like a total");
    expect("username\na\nTotal\n", "row 3: \"Total\" looks like a total");
    expect("team\nA\nExported on 1 March\n", "row 3: \"Exported on 1 March\" looks like a total");
    expect("team,school\nA,North\n\nAsk the office\n", "row 4: \"Ask the office\" stands alone");
    expect("team,username\nTotal,ada\nTotal Recall,1\n",
           "Total|-|-|ranked\nTotal Recall|-|-|ranked\nada|-|-|Total|-\n1|-|-|Total Recall|-\n");
    expect("team,school\n\nA,North\n\nB\n", "A|-|North|ranked\nB|-|-|ranked\n");
}

static void nothing_fails_in_silence(void) {
    expect("", "row 0: No header was found");
    expect("user1,name1\nuser2,name2\n", "row 0: No header was found");
    expect("team,username\n", "row 0: The file lists no team and no account");
    expect("{\"groups\":[]}", "row 0: The file lists no team and no account");
    expect("[{\"id\":\"1\"},2]", "row 1: The team has no name.\nrow 2: The entry is not");
    expect("[{\"name\":", "row 0: The file cannot be read: the JSON is broken");
    expect("accounts\t1\nteam\tA\twaves\tx\n", "row 2: The account is a team's, but nothing says");
    expect("accounts\t1\ncoach\tA\twaves\tx\n", "row 2: The account type is \"coach\"");
    expect("team\nGr\xf6\xdf"
           "e\n",
           "row 0: The file cannot be read: line 2 is not UTF-8");
    expect("PK\3\4 workbook", "row 0: This is a spreadsheet's own file format");
    struct buffer many = {0};
    buffer_puts(&many, "team\n");
    for (int i = 0; i < ROSTER_ROW_LIMIT; i++)
        buffer_printf(&many, "T%d\n", i);
    expect(buffer_text(&many), "row 0: The file has over 2000 rows");
    buffer_free(&many);
}

const struct unit_test unit_tests[] = {
    {"separators, titles, header case and blank rows give the clean file's result",
     saved_forms_give_the_clean_result},
    {"UTF-16 and UTF-32 give the clean file's result", encodings_give_the_clean_result},
    {"people with no team column are teams of one", people_alone_are_teams_of_one},
    {"empty IDs do not collide, and equal ones do", empty_ids_do_not_collide},
    {"ICPC's teams.tsv, accounts.tsv and JSON are read", icpc_files_are_read},
    {"an ambiguous file is refused with the row and the cause", doubt_is_named_with_its_row},
    {"spaces, case and normal forms do not split a team, and look-alikes are named",
     one_name_in_several_spellings_is_one_team},
    {"a number, date or error that a spreadsheet made of a cell is named",
     what_a_spreadsheet_changed_is_named},
    {"members' columns are found however they are headed, or else named",
     members_columns_are_found_or_named},
    {"a total or a note under the table is no team", a_footer_is_no_team},
    {"no import fails in silence", nothing_fails_in_silence},
    {NULL, NULL},
};
