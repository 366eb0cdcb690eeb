/* The defaults of the options. */
#include "settings.h"

#include "clock.h"

struct settings settings = {
    .pace = PACE_INSTANT,
    .step_ms = SECONDS(1),
    /* The Terraform provider first looks after 30 seconds, and fails on a cluster that has ended.
     */
    .linger_ms = SECONDS(90),
};
