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

struct tag_owner *store_tag_owners(int64_t tenant, int64_t first)
{
    STATEMENT(select, "SELECT * FROM (SELECT key, type, id, tenant FROM resources"
                      "  UNION ALL SELECT key, NULL, id, tenant FROM rules)"
                      " WHERE tenant = ?1 AND key IN (SELECT owner FROM tags WHERE owner >= ?2)"
                      " ORDER BY key");
    sqlite3_bind_int64(select, 1, tenant);
    sqlite3_bind_int64(select, 2, first);
    struct tag_owner *owners = NULL;
    for (struct tag_owner **end = &owners; sql_row(select); end = &(*end)->next) {
        *end = ARENA_NEW(struct tag_owner);
        (*end)->key = sqlite3_column_int64(select, 0);
        (*end)->type = sql_text(select, 1);
        (*end)->id = sql_text(select, 2);
    }
    return owners;
}
