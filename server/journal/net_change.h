/* What has become of the rules of the groups that were there at the start. It is kept apart from
 * the journal's entries, so it is right however many of those have been dropped. */
#pragma once

#include "request.h"

/* Takes the present state as the start. */
void net_change_restart(void);
void net_change_forget(const char *account);
/* `changes` are those of one committed request, oldest first. */
void net_change_note(const struct request *req, const struct rule_change *changes);

/* [{"account", "region", "group", "name", "deleted", "opened", "closed", "put_back"}]; the last
 * three list {"rule"}, with "gap_ms" where it was put back. `account` NULL: of all accounts.
 * Call outside a transaction. */
cJSON *net_changes(const char *account);
