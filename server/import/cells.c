#include "server/import/cells.h"

#include <pthread.h>
#include <regex.h>
#include <stdlib.h>

#include "server/import/names.h"

/* They meet a name_key, so lower case and half-width forms are enough. The first match counts. */
static const char *const patterns[] = {
    [CELL_ERROR] = "^(#(n/a|name[?]|ref!|value!|div/0!|num!|null!|spill!|error!|##+)|err:[0-9]+)$",
    /* A spreadsheet keeps 15 digits, and writes zeros for the others. */
    [CELL_ROUNDED] = "^([0-9][.,][0-9]+e[+]?[0-9]+|[0-9]e[+][0-9]+|[0-9]{15}000+)$",
    [CELL_NUMBER] = "^([0-9]+[.,]0+|[0-9]{1,3}([., '][0-9]{3})+([.,]0+)?)$",
    [CELL_DATE] = "^[0-9]{1,2}(-(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(-[0-9]+)?"
                  "|月[0-9]{1,2}日)$",
    [CELL_DITTO] = "^(\"|''|“|”|〃|ditto|same as above|同上)$",
    [CELL_PLACEHOLDER] = "^(none|null|tbd|无|暂无|待定)$",
    [CELL_TOTAL] = "^((grand |sub-?)?totals?( teams)? ?($|[:=(]| [0-9])|(count|sum|teams) ?[:=]"
                   "|[0-9]+ (teams?|rows?|records?|people)( in total)?[.]?$"
                   "|合计|总计|小计|总数|共计? ?[0-9])",
    [CELL_NOTE] = "^((exported|generated|printed|updated) (on|at|by|from|[0-9])|page [0-9]+ of"
                  "|(notes?|source|注|备注|说明|制表人?|导出时间):|[*] |```)",
};

static regex_t compiled[COUNT_OF(patterns)];

static void compile_patterns(void) {
    for (size_t kind = CELL_ERROR; kind < COUNT_OF(patterns); kind++)
        if (regcomp(&compiled[kind], patterns[kind], REG_EXTENDED | REG_NOSUB) != 0)
            abort(); /* out of memory, as in allocate */
}

enum cell_kind cell_kind_of(const char *text) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compile_patterns);
    json_t *key = name_key(text);
    enum cell_kind found = CELL_PLAIN;
    for (enum cell_kind kind = CELL_ERROR; text && !found && kind < COUNT_OF(patterns); kind++)
        if (regexec(&compiled[kind], json_string_value(key), 0, NULL, 0) == 0)
            found = kind;
    json_decref(key);
    return found;
}
