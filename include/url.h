/* Percent-encoding, for the few AWS values that carry it inside a request or a reply. Results are
 * in the arena. */
#pragma once

char *url_encode(const char *text);
/* NULL unless the result is text that a reply can carry. */
char *url_decode(const char *text);
