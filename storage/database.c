/* Opening and closing the database, and copying it to and from a snapshot. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "storage/sql.h"

/* The lock, once taken, is held until the end, which keeps a second server out. With WAL,
 * NORMAL loses nothing when the process is killed, and stays consistent through a power cut. */
static const char *const HOLD_FILE = "PRAGMA locking_mode = EXCLUSIVE";
static const char *const TUNE_FILE = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                                     "PRAGMA wal_autocheckpoint = 8000; BEGIN IMMEDIATE; COMMIT";
/* A commit that has rebalanced a tree walks SQLite's whole page cache, so a large cache would make
 * writes slow down as the state grows. */
static const char *const TUNE_ANY = "PRAGMA cache_size = 200; PRAGMA temp_store = MEMORY";

/* Just under the most that SQLite allocates at once. */
static const sqlite3_int64 MAX_BYTES_IN_MEMORY = 2000LL << 20;

enum {
    HEADER_SIZE = 100,
    WRITE_VERSION_AT = 18,
    READ_VERSION_AT = 19,
    APPLICATION_ID_AT = 68,
    WITHOUT_WAL = 1,
};

#define OWNED_BY_SQLITE (SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE)

static bool run(const char *sql, const char *what)
{
    return sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK ||
           store_fail("cannot use %s: %s", what, sqlite3_errmsg(database));
}

/* SQLite must not see another program's file: it rolls back what that program left unfinished, and
 * it takes a file of one byte for an empty one. What cannot be read is left for it to report. */
static bool is_foreign(const char *path)
{
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    char header[HEADER_SIZE] = {0};
    ssize_t length = read(file, header, sizeof header);
    close(file);
    uint32_t ours = htonl(APPLICATION_ID);
    return length > 0 && memcmp(header + APPLICATION_ID_AT, &ours, sizeof ours) != 0;
}

static bool open_file(const char *path)
{
    if (is_foreign(path))
        return store_fail("%s is not an understudy database", path);

    /* To SQLite, "", ":memory:" and "file:..." are not file names. */
    const char *file = path[0] == '/' ? path : textf("./%s", path);
    if (sqlite3_open(file, &database) != SQLITE_OK)
        return store_fail("cannot open %s: %s", path, strerror(sqlite3_system_errno(database)));

    /* A file that we refuse keeps its write-ahead log as it was, and gains none. */
    const char *log = sqlite3_filename_wal(sqlite3_db_filename(database, "main"));
    sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, access(log, F_OK) == 0, NULL);
    if (!run(HOLD_FILE, path) || !schema_prepare(database, path) || !run(TUNE_FILE, path))
        return false;
    sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return true;
}

/* An image, since a plain ":memory:" database keeps all its pages in the cache: see TUNE_ANY. */
static bool open_memory(void)
{
    sqlite3_int64 limit = MAX_BYTES_IN_MEMORY;
    if (sqlite3_open(":memory:", &database) != SQLITE_OK ||
        sqlite3_deserialize(database, "main", NULL, 0, 0, OWNED_BY_SQLITE) != SQLITE_OK ||
        sqlite3_file_control(database, "main", SQLITE_FCNTL_SIZE_LIMIT, &limit) != SQLITE_OK)
        return store_fail("cannot open a database in memory");
    return run(HOLD_FILE, "the database") && schema_prepare(database, "the database");
}

bool store_open(const char *path)
{
    /* One thread at a time uses the store. */
    sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

    if ((path ? open_file(path) : open_memory()) && run(TUNE_ANY, "the database") && sql_resume())
        return true;
    store_close();
    return false;
}

void store_close(void)
{
    sql_finalize_all();
    sqlite3_close(database);
    database = NULL;
}

/* SQLite cannot open, from memory, an image whose header says WAL. */
static unsigned char *made_standalone(unsigned char *image)
{
    image[WRITE_VERSION_AT] = image[READ_VERSION_AT] = WITHOUT_WAL;
    return image;
}

bool store_snapshot(const void **bytes, size_t *length)
{
    sqlite3_int64 size = 0;
    unsigned char *image = sqlite3_serialize(database, "main", &size, 0);
    if (!image)
        return store_fail("cannot copy the database: %s", sqlite3_errmsg(database));
    *length = (size_t)size;
    *bytes = sealed_copy(made_standalone(image), length);
    sqlite3_free(image);
    return true;
}

/* All of it or none: a backup is one transaction on its destination. */
static bool copy_database(sqlite3 *to, sqlite3 *from)
{
    sqlite3_backup *backup = sqlite3_backup_init(to, "main", from, "main");
    int result = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(to);
    sqlite3_backup_finish(backup);
    return result == SQLITE_DONE || store_fail("%s", sqlite3_errstr(result));
}

static bool open_image(sqlite3 **db, const void *bytes, size_t length)
{
    if (length < HEADER_SIZE || sqlite3_open(":memory:", db) != SQLITE_OK)
        return store_fail("the snapshot is not an understudy database");

    /* SQLite owns this copy, as a migration may grow it. */
    void *image = or_die(sqlite3_malloc64(length));
    made_standalone(memcpy(image, bytes, length));
    sqlite3_db_config(*db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_deserialize(*db, "main", image, (sqlite3_int64)length, (sqlite3_int64)length,
                        OWNED_BY_SQLITE);
    return schema_is_ours(*db, "the snapshot") && schema_prepare(*db, "the snapshot") &&
           schema_verify_rows(*db, "the snapshot");
}

enum store_outcome store_restore(const void *bytes, size_t length)
{
    sqlite3 *snapshot = NULL;
    enum store_outcome outcome = STORE_ROLLED_BACK;
    /* The seal comes last, as the other checks name a cause more closely. */
    if (open_image(&snapshot, bytes, length_before_seal(bytes, length)) &&
        seal_holds(bytes, length)) {
        sql_finalize_all();
        outcome =
            copy_database(database, snapshot) && sql_resume() ? STORE_COMMITTED : STORE_FAILED;
    }
    sqlite3_close(snapshot);
    return outcome;
}
