/* The table of releases, for the operations that list it. */
#pragma once

#include "handlers/emr/account/account.h"

/* What ListReleaseLabels offers, newest first. */
cJSON *release_labels(void);
/* [{"Name", "Version"}] and [{"Label"}], for a label that launches. */
cJSON *release_applications(const char *label);
cJSON *release_os_releases(const char *label);
