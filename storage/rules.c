/* Security group rules, in typed columns and stored next to the others of their group. */
#include "storage/sql.h"

static struct rule *read_rules(sqlite3_stmt *select)
{
    struct rule *first = NULL;
    for (struct rule **end = &first; sql_row(select); end = &(*end)->next) {
        *end = arena_alloc(sizeof **end);
        **end = (struct rule){
            .group = sqlite3_column_int64(select, 0),
            .key = sqlite3_column_int64(select, 1),
            .tenant = sqlite3_column_int64(select, 2),
            .id = sql_text(select, 3),
            .egress = sqlite3_column_int(select, 4),
            .protocol = sql_text(select, 5),
            .from_port = sqlite3_column_int(select, 6),
            .to_port = sqlite3_column_int(select, 7),
            .source_kind = (enum source_kind)sqlite3_column_int(select, 8),
            .source = sql_text(select, 9),
            .peer = sql_json(select, 10),
            .description = sql_text(select, 11),
            .created = sqlite3_column_int64(select, 12),
        };
    }
    return first;
}

static void write_rule(sqlite3_stmt *statement, const struct rule *rule)
{
    sqlite3_bind_int64(statement, 1, rule->group);
    sqlite3_bind_int64(statement, 2, rule->key);
    sqlite3_bind_int64(statement, 3, rule->tenant);
    sql_bind_text(statement, 4, rule->id);
    sqlite3_bind_int(statement, 5, rule->egress);
    sql_bind_text(statement, 6, rule->protocol);
    sqlite3_bind_int(statement, 7, rule->from_port);
    sqlite3_bind_int(statement, 8, rule->to_port);
    sqlite3_bind_int(statement, 9, (int)rule->source_kind);
    sql_bind_text(statement, 10, rule->source);
    sql_bind_text(statement, 11, rule->peer ? json_print(rule->peer) : NULL);
    sql_bind_text(statement, 12, rule->description);
    sqlite3_bind_int64(statement, 13, rule->created);
    sql_run(statement);
}

void store_insert_rule(struct rule *rule)
{
    STATEMENT(insert, "INSERT INTO rules VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    rule->key = sql_next_key();
    write_rule(insert, rule);
}

void store_save_rule(const struct rule *rule)
{
    STATEMENT(replace, "REPLACE INTO rules VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    write_rule(replace, rule);
}

void store_delete_rule(const struct rule *rule)
{
    static struct statement its_tags = {"DELETE FROM tags WHERE owner = ?1"};
    sql_run_on_key(&its_tags, rule->key);

    STATEMENT(deletion, "DELETE FROM rules WHERE security_group = ?1 AND key = ?2");
    sqlite3_bind_int64(deletion, 1, rule->group);
    sqlite3_bind_int64(deletion, 2, rule->key);
    sql_run(deletion);
}

struct rule *store_find_rule(int64_t tenant, const char *id)
{
    STATEMENT(select, "SELECT * FROM rules WHERE id = ?1 AND tenant = ?2");
    sql_bind_text(select, 1, id);
    sqlite3_bind_int64(select, 2, tenant);
    return read_rules(select);
}

struct rule *store_rules_of(int64_t group)
{
    STATEMENT(select, "SELECT * FROM rules WHERE security_group = ?1 ORDER BY key");
    sqlite3_bind_int64(select, 1, group);
    return read_rules(select);
}

struct rule *store_rules_page(int64_t tenant, int64_t after, int limit)
{
    STATEMENT(select, "SELECT * FROM rules WHERE tenant = ?1 AND key > ?2 ORDER BY key LIMIT ?3");
    sqlite3_bind_int64(select, 1, tenant);
    sqlite3_bind_int64(select, 2, after);
    sqlite3_bind_int(select, 3, limit ? limit : -1);
    return read_rules(select);
}

struct rule *store_rules_tagged(int64_t tenant, const char *key, const char *value, int64_t after,
                                int limit)
{
    /* Without the `+`, SQLite walks every rule past `after` for each tag. */
    STATEMENT(select, "SELECT r.* FROM tags t CROSS JOIN rules r WHERE t.name = ?2 AND t.value = ?3"
                      " AND t.owner > ?4 AND r.tenant = ?1 AND r.key = +t.owner"
                      " ORDER BY t.owner LIMIT ?5");
    sqlite3_bind_int64(select, 1, tenant);
    sql_bind_text(select, 2, key);
    sql_bind_text(select, 3, value);
    sqlite3_bind_int64(select, 4, after);
    sqlite3_bind_int(select, 5, limit);
    return read_rules(select);
}

struct rule *store_rules_naming(const char *source_id)
{
    STATEMENT(select, "SELECT * FROM rules WHERE source = ?1 AND source_kind >= 2 ORDER BY key");
    sql_bind_text(select, 1, source_id);
    return read_rules(select);
}
