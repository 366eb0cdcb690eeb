/* The seal on a snapshot: a last line with the SHA-256 of the database before it.
 *
 * Handlers trust the documents that they stored, and no check of the tables can tell that one has
 * lost a member. So only the very bytes that a server wrote are restored. SQLite ignores what
 * follows a database's last page. */
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>

#include "storage/sql.h"

#define LABEL "\nunderstudy snapshot, SHA-256 "

enum {
    LABEL_LENGTH = sizeof LABEL - 1,
    SEAL_LENGTH = LABEL_LENGTH + BASE16_ENCODE_LENGTH(SHA256_DIGEST_SIZE) + 1,
};

static void write_seal(char *seal, const void *image, size_t length)
{
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&hash);
    sha256_update(&hash, length, image);
    sha256_digest(&hash, sizeof digest, digest);

    base16_encode_update(stpcpy(seal, LABEL), sizeof digest, digest);
    seal[SEAL_LENGTH - 1] = '\n';
}

const void *sealed_copy(const void *image, size_t *length)
{
    char *copy = memcpy(arena_alloc(*length + SEAL_LENGTH), image, *length);
    write_seal(copy + *length, copy, *length);
    *length += SEAL_LENGTH;
    return copy;
}

size_t length_before_seal(const char *bytes, size_t length)
{
    bool sealed =
        length >= SEAL_LENGTH && memcmp(bytes + length - SEAL_LENGTH, LABEL, LABEL_LENGTH) == 0;
    return sealed ? length - SEAL_LENGTH : length;
}

bool seal_holds(const char *bytes, size_t length)
{
    size_t image_length = length_before_seal(bytes, length);
    if (image_length == length)
        return store_fail("the snapshot lacks the checksum that GET snapshot ends it with; to "
                          "restore a --db file, serve it and get its snapshot");
    char seal[SEAL_LENGTH];
    write_seal(seal, bytes, image_length);
    return memcmp(seal, bytes + image_length, SEAL_LENGTH) == 0 ||
           store_fail("the snapshot was edited or damaged: its checksum does not match");
}
