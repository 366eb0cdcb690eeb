/* --consistency-lag: what was made in the last moments of real time is not listed yet. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whether the group or rule with this key is too new to be seen. */
bool lag_hides(int64_t key);
/* All that was made since the last note is new as of now. */
void lag_note_commit(void);
/* All that was made since the last note is old, as a default VPC is. */
void lag_treat_as_old(void);
/* All that exists is old. */
void lag_forget(void);
