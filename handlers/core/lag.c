/* Keys rise with time, so what one commit made is one range of keys. */
#include "handlers/core/lag.h"

#include "clock.h"
#include "settings.h"
#include "store.h"

enum {
    MAX_COMMITS = 4096
};

struct commit {
    int64_t first_key;
    int64_t last_key;
    int64_t visible_at;
};

/* A ring of the commits that are still hidden, oldest first. */
static struct commit commits[MAX_COMMITS];
static size_t oldest;
static size_t count;
static int64_t newest_noted;

static void reveal_oldest(void)
{
    oldest = (oldest + 1) % MAX_COMMITS;
    count--;
}

bool lag_hides(int64_t key)
{
    while (count && commits[oldest].visible_at <= clock_monotonic())
        reveal_oldest();
    for (size_t i = 0; i < count; i++) {
        const struct commit *commit = &commits[(oldest + i) % MAX_COMMITS];
        if (key <= commit->last_key)
            return key >= commit->first_key;
    }
    return false;
}

void lag_note_commit(void)
{
    if (!settings.consistency_lag_ms || store_last_key() == newest_noted)
        return;
    if (count == MAX_COMMITS)
        reveal_oldest();
    commits[(oldest + count++) % MAX_COMMITS] = (struct commit){
        newest_noted + 1, store_last_key(), clock_monotonic() + settings.consistency_lag_ms};
    newest_noted = store_last_key();
}

void lag_treat_as_old(void)
{
    newest_noted = store_last_key();
}

void lag_forget(void)
{
    count = 0;
    lag_treat_as_old();
}
