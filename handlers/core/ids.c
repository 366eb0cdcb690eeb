/* Random identifiers. They name things and guard nothing, so SplitMix64 is enough. */
#include "ids.h"

#include <string.h>
#include <sys/random.h>

#include "arena.h"
#include "clock.h"
#include "settings.h"
#include "text.h"

enum {
    CHECK_CHARACTERS = 5
};

static uint64_t resource_stream;
static uint64_t request_stream;

static uint64_t draw(uint64_t *stream)
{
    uint64_t bits = *stream += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

void ids_seed(int64_t position)
{
    uint64_t seed = settings.seed;
    if (!settings.seeded && getentropy(&seed, sizeof seed) != 0)
        seed = (uint64_t)clock_monotonic();
    seed = draw(&seed) ^ (uint64_t)position;
    resource_stream = draw(&seed);
    request_stream = draw(&seed);
}

uint64_t random_below(uint64_t bound)
{
    return draw(&resource_stream) % bound;
}

char *random_text(const char *prefix, const char *alphabet, int length)
{
    size_t letters = strlen(alphabet);
    char *text = arena_alloc(strlen(prefix) + (size_t)length + 1);
    char *end = stpcpy(text, prefix);
    while (length-- > 0)
        *end++ = alphabet[random_below(letters)];
    *end = '\0';
    return text;
}

/* One real id in a million passes for ours. Stored ids depend on this function: never change it. */
static char *with_check_characters(const char *start, bool hex)
{
    const char *alphabet = hex ? LOWER_HEX : UPPER_CASE;
    uint64_t state = text_hash(start);
    char *id = arena_zeroed(strlen(start) + CHECK_CHARACTERS + 1);
    char *check = stpcpy(id, start);
    for (int i = 0; i < CHECK_CHARACTERS; i++)
        check[i] = alphabet[draw(&state) % strlen(alphabet)];
    return id;
}

char *random_id(const char *prefix, const char *alphabet, int length)
{
    return with_check_characters(random_text(prefix, alphabet, length - CHECK_CHARACTERS),
                                 text_equal(alphabet, LOWER_HEX));
}

bool has_check_characters(const char *id)
{
    if (strlen(id) <= CHECK_CHARACTERS)
        return false;
    size_t start = strlen(id) - CHECK_CHARACTERS;
    bool hex = text_made_of(id + start, LOWER_HEX);
    return text_equal(id, with_check_characters(arena_copy(id, start), hex));
}

static char *uuid_from(uint64_t *stream)
{
    char *uuid = arena_strdup("xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx");
    uint64_t bits = 0;
    for (int i = 0; uuid[i]; i++, bits >>= 4) {
        if (i % 16 == 0)
            bits = draw(stream);
        if (uuid[i] == 'x')
            uuid[i] = (LOWER_HEX)[bits & 15];
    }
    return uuid;
}

char *random_uuid(void)
{
    return uuid_from(&resource_stream);
}

char *new_request_id(void)
{
    return uuid_from(&request_stream);
}
