#include "server/import/headings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "server/import/names.h"

#define CAPTAIN_SLOT (MEMBER_SLOTS - 1)
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Without spaces or punctuation. A bare "id" is left out: it may be a person's or a team's. */
static const char *const headings[FIELD_COUNT] = {
    [FIELD_TEAM] = " team teamname nameofteam 队伍 队名 队伍名 队伍名称 团队 团队名称 ",
    [FIELD_TEAM_ID] = " teamid teamnumber teamno externalid 队号 队伍编号 ",
    [FIELD_AFFILIATION] =
        " affiliation institution organisation organization school university 学校 单位 ",
    [FIELD_RANKED] = " ranked official 参与排名 正式 ",
    [FIELD_USERNAME] = " username user login account 用户名 账号 帐号 ",
    [FIELD_NAME] = " name fullname displayname member membername 姓名 队员 ",
    [FIELD_PASSWORD] = " password 密码 ",
};

/* A heading's letters and digits, between spaces. Far longer than any that is known. */
struct letters {
    char text[128];
};

static struct letters letters_of(const char *text) {
    struct letters letters = {" "};
    json_t *key = name_key(text);
    size_t used = 1;
    for (const char *at = json_string_value(key); at && *at && used < sizeof letters.text - 2; at++)
        if (*at & 0x80 || isalnum((unsigned char)*at))
            letters.text[used++] = *at;
    letters.text[used] = ' ';
    json_decref(key);
    return letters;
}

bool heading_is_among(const char *text, const char *words) {
    return strstr(words, letters_of(text).text);
}

static void cut(char *at, size_t length) {
    memmove(at, at + length, strlen(at + length) + 1);
}

/* Removes the first of the words that it has, and returns its place in the list from 1; or 0. */
static size_t take_word(struct letters *letters, const char *const *words) {
    for (size_t i = 0; words[i]; i++) {
        char *at = strstr(letters->text, words[i]);
        if (at) {
            cut(at, strlen(words[i]));
            return i + 1;
        }
    }
    return 0;
}

static bool has_word(struct letters letters, const char *const *words) {
    return take_word(&letters, words);
}

/* Removes 2, 2nd or 二, and returns it; or 0. */
static size_t take_number(struct letters *letters) {
    size_t ordinal = take_word(letters, WORDS("1st", "2nd", "3rd", "4th", "5th"));
    char *digits = strpbrk(letters->text, "0123456789"), *end;
    if (ordinal || !digits)
        return ordinal ? ordinal : take_word(letters, WORDS("一", "二", "三", "四", "五"));
    size_t number = strtoul(digits, &end, 10);
    cut(digits, (size_t)(end - digits));
    return number < CAPTAIN_SLOT ? number : MEMBER_SLOTS;
}

static bool find_field(const struct letters *letters, enum field first, enum field *field) {
    for (*field = first; *field < FIELD_COUNT; ++*field)
        if (strstr(headings[*field], letters->text))
            return true;
    return false;
}

/* What is left of "Second team member's username" says which of that person's columns it is. */
static bool read_personal(struct letters letters, struct heading *heading) {
    bool leads = take_word(&letters, WORDS("captain", "leader", "队长"));
    heading->names_member =
        take_word(&letters, WORDS("member", "teammate", "student", "contestant", "participant",
                                  "player", "队员", "成员", "选手", "学生")) ||
        leads;
    if (!heading->names_member)
        return false;
    if (!heading->slot)
        heading->slot =
            leads ? CAPTAIN_SLOT : take_word(&letters, WORDS("first", "second", "third"));
    take_word(&letters, WORDS("team"));
    take_word(&letters, WORDS("of", "的"));
    if (letters.text[1] == 's')
        cut(letters.text + 1, 1);
    return find_field(&letters, FIELD_USERNAME, &heading->field);
}

struct heading heading_read(const char *text) {
    struct letters letters = letters_of(text);
    take_word(&letters, WORDS("required", "optional", "必填", "选填"));
    struct heading heading = {
        .slot = take_number(&letters),
        .names_team = has_word(letters, WORDS("team", "队名", "队伍", "团队", "战队")),
        .names_account =
            has_word(letters, WORDS("user", "login", "account", "用户", "账号", "帐号", "学号")),
    };
    bool is_found = find_field(&letters, heading.slot ? FIELD_USERNAME : 0, &heading.field) ||
                    read_personal(letters, &heading);
    /* A separator inside it means that the row was split at another. */
    heading.is_known = is_found && heading.slot < MEMBER_SLOTS && !strpbrk(text, ",;\t|");
    return heading;
}
