/* Tags of resources and rules. */
#include "storage/sql.h"

cJSON *store_tags(int64_t owner)
{
    STATEMENT(select, "SELECT name, value FROM tags WHERE owner = ?1 ORDER BY position");
    sqlite3_bind_int64(select, 1, owner);
    cJSON *tags = cJSON_CreateArray();
    while (sql_row(select)) {
        cJSON *tag = json_append_object(tags);
        json_set_string(tag, "Key", sql_text(select, 0));
        json_set_string(tag, "Value", sql_text(select, 1));
    }
    return tags;
}

cJSON *store_tags_of(struct resource *resource)
{
    if (!resource->tags)
        resource->tags = store_tags(resource->key);
    return resource->tags;
}

void store_set_tag(int64_t owner, const char *key, const char *value)
{
    /* A key that the owner has keeps its place. The `+` keeps SQLite off the index of names. */
    STATEMENT(replace, "REPLACE INTO tags VALUES (?1, coalesce("
                       "  (SELECT position FROM tags WHERE owner = ?1 AND +name = ?2),"
                       "  (SELECT max(position) + 1 FROM tags WHERE owner = ?1), 0), ?2, ?3)");
    sqlite3_bind_int64(replace, 1, owner);
    sql_bind_text(replace, 2, key);
    sql_bind_text(replace, 3, value ? value : "");
    sql_run(replace);
}

void store_remove_tag(int64_t owner, const char *key)
{
    STATEMENT(deletion, "DELETE FROM tags WHERE owner = ?1 AND +name = ?2");
    sqlite3_bind_int64(deletion, 1, owner);
    sql_bind_text(deletion, 2, key);
    sql_run(deletion);
}

/* Without the `+`, SQLite walks every rule past ?2 for each tag. */
#define OWNERS_WHERE(condition)                                                                    \
    "SELECT t.owner, r.type, coalesce(r.id, u.id) AS found FROM tags t"                            \
    " LEFT JOIN resources r ON r.key = +t.owner AND r.tenant = ?1"                                 \
    " LEFT JOIN rules u ON r.key IS NULL AND u.tenant = ?1 AND u.key = +t.owner"                   \
    " WHERE t.owner >= ?2 AND found IS NOT NULL" condition                                         \
    " GROUP BY t.owner ORDER BY t.owner LIMIT ?3"

struct tag_owner *store_tag_owners(int64_t tenant, const char *tag_key, const char *tag_value,
                                   int64_t first, int limit)
{
    static struct statement of_any_tag = {OWNERS_WHERE("")};
    static struct statement of_one_tag = {OWNERS_WHERE(" AND t.name = ?4 AND t.value = ?5")};

    sqlite3_stmt *select = sql_prepare(tag_key ? &of_one_tag : &of_any_tag);
    sqlite3_bind_int64(select, 1, tenant);
    sqlite3_bind_int64(select, 2, first);
    sqlite3_bind_int(select, 3, limit);
    if (tag_key) {
        sql_bind_text(select, 4, tag_key);
        sql_bind_text(select, 5, tag_value);
    }
    struct tag_owner *owners = NULL;
    for (struct tag_owner **end = &owners; sql_row(select); end = &(*end)->next) {
        *end = ARENA_NEW(struct tag_owner);
        (*end)->key = sqlite3_column_int64(select, 0);
        (*end)->type = sql_text(select, 1);
        (*end)->id = sql_text(select, 2);
    }
    return owners;
}
