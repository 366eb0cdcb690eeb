/* Keeps room for new connections by closing the one that has been quiet for longest. At its own
 * limit libmicrohttpd stops accepting, which would let idle clients lock everyone else out. */
#pragma once

#include <microhttpd.h>

/* Sets our limit, by the number of files that the process may open, and returns the library's. */
unsigned connections_start(void);
/* For MHD_OPTION_NOTIFY_CONNECTION. */
void connections_notify(void *context, struct MHD_Connection *connection, void **state,
                        enum MHD_ConnectionNotificationCode event);
void connections_mark_active(struct MHD_Connection *connection);
