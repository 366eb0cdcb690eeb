/* Turns a `struct query` into a statement. There is one statement for each combination of members
 * in use, and each names its index: SQLite has no statistics here to choose by. */
#include <stdlib.h>
#include <string.h>

#include "storage/sql.h"

enum term {
    TENANT,
    TYPE,
    NAME,
    PARENT,
    TAG_KEY,
    TAG_VALUE,
    LINKED_TO,
    LINKED_FROM,
    AFTER,
    /* These two bind nothing. */
    NEWEST_FIRST,
    COUNTING,
};

#define HAS(terms, term) (((terms) >> (term)) & 1U)

/* A term's parameter is its number plus one. */
static const char *const conditions[] = {
    [TENANT] = " AND r.tenant = ?1",
    [TYPE] = " AND r.type = ?2",
    [NAME] = " AND r.name = ?3",
    [PARENT] = " AND r.parent = ?4",
    [TAG_KEY] = " AND t.owner = r.key AND t.name = ?5",
    [TAG_VALUE] = " AND t.value = ?6",
    [LINKED_TO] = " AND lt.source = r.key AND lt.target = ?7",
    [LINKED_FROM] = " AND lf.target = r.key AND lf.source = ?8",
};

struct cached_query {
    unsigned terms;
    struct statement statement;
    struct cached_query *next;
};

static struct cached_query *cache;

static const char *index_for(unsigned terms)
{
    if (HAS(terms, TAG_KEY) || HAS(terms, LINKED_TO) || HAS(terms, LINKED_FROM))
        return "NOT INDEXED";
    if (HAS(terms, NAME))
        return "INDEXED BY resources_by_name";
    if (HAS(terms, PARENT))
        return "INDEXED BY resources_by_parent";
    return HAS(terms, TYPE) ? "INDEXED BY resources_by_type" : "";
}

/* Ordering by the outermost table's own copy of the key saves a sort. */
static const char *key_column_for(unsigned terms)
{
    if (HAS(terms, LINKED_TO))
        return "lt.source";
    if (HAS(terms, LINKED_FROM))
        return "lf.target";
    return HAS(terms, TAG_KEY) ? "t.owner" : "r.key";
}

static const char *sql_for(unsigned terms)
{
    const char *key = key_column_for(terms);
    const char *sql = textf("SELECT %s FROM %s%s%sresources r %s WHERE 1",
                            HAS(terms, COUNTING) ? "count(*)" : "r.*",
                            HAS(terms, LINKED_TO) ? "links lt CROSS JOIN " : "",
                            HAS(terms, LINKED_FROM) ? "links lf CROSS JOIN " : "",
                            HAS(terms, TAG_KEY) ? "tags t CROSS JOIN " : "", index_for(terms));
    for (unsigned term = 0; term < COUNT_OF(conditions); term++)
        if (HAS(terms, term))
            sql = textf("%s%s", sql, conditions[term]);
    if (HAS(terms, AFTER))
        sql = textf("%s AND %s %s ?9", sql, key, HAS(terms, NEWEST_FIRST) ? "<" : ">");
    if (HAS(terms, COUNTING))
        return sql;
    /* No LIMIT: the reader stops by itself, and a sort with a limit builds a temporary table. */
    return textf("%s ORDER BY %s%s", sql, key, HAS(terms, NEWEST_FIRST) ? " DESC" : "");
}

static sqlite3_stmt *statement_for(unsigned terms)
{
    struct cached_query *entry = cache;
    while (entry && entry->terms != terms)
        entry = entry->next;
    if (!entry) {
        entry = or_die(malloc(sizeof *entry));
        *entry = (struct cached_query){terms, {or_die(strdup(sql_for(terms)))}, cache};
        cache = entry;
    }
    return sql_prepare(&entry->statement);
}

sqlite3_stmt *query_statement(const struct query *query, bool counting)
{
    const struct {
        const char *text;
        int64_t number;
    } values[] = {
        [TENANT] = {.number = query->tenant},
        [TYPE] = {query->type},
        [NAME] = {query->name},
        [PARENT] = {query->parent},
        [TAG_KEY] = {query->tag_key},
        [TAG_VALUE] = {query->tag_key ? query->tag_value : NULL},
        [LINKED_TO] = {.number = query->linked_to},
        [LINKED_FROM] = {.number = query->linked_from},
        [AFTER] = {.number = query->after},
    };

    unsigned terms = (unsigned)query->newest_first << NEWEST_FIRST | (unsigned)counting << COUNTING;
    for (unsigned term = 0; term < COUNT_OF(values); term++)
        if (values[term].text || values[term].number)
            terms |= 1U << term;

    sqlite3_stmt *statement = statement_for(terms);
    for (int term = 0; term < (int)COUNT_OF(values); term++) {
        if (values[term].text)
            sql_bind_text(statement, term + 1, values[term].text);
        else if (values[term].number)
            sqlite3_bind_int64(statement, term + 1, values[term].number);
    }
    return statement;
}
