/* The instance types that EMR runs on, a row for each family. Processors, memory and disks are
 * worked out from the size, so they are close to AWS's figures rather than always equal. */
#include "handlers/emr/account/instance_types.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "handlers/emr/account/account.h"

enum generation {
    RETIRED, /* Previous, and not listed from 7.0.0 on. */
    PREVIOUS,
    CURRENT,
};

struct instance_family {
    const char *names; /* Families that are alike in all the rest. */
    enum generation generation;
    const char *since; /* For release_reaches. Where sizes differ in this, that of most. */
    const char *sizes; /* A number n stands for nxlarge. */
    double gib_per_vcpu;
    double storage_gb_per_vcpu; /* 0: EBS only. */
    int largest_disk_gb;
};

#define TO_16 "1 2 4 8 12 16"
#define TO_24 TO_16 " 24"
#define TO_32 TO_24 " 32"
#define TO_48 TO_24 " 48"

static const struct instance_family families[] = {
    {"m1", RETIRED, "", "small medium large 1", 3.75, 420, 420},
    {"m2", RETIRED, "", "1 2 4", 4.275, 105, 850},
    {"m3", RETIRED, "", "1 2", 3.75, 20, 40},
    {"m4", PREVIOUS, "", "large 1 2 4 10 16", 4},
    {"m5", CURRENT, "5.13", TO_24, 4},
    {"m5a", CURRENT, "5.20", TO_24, 4},
    {"m5n", CURRENT, "5.31 6.1", TO_24, 4},
    {"m5d", CURRENT, "5.13", TO_24, 4, 37.5, 900},
    {"m5ad", CURRENT, "5.20", TO_24, 4, 37.5, 900},
    {"m5dn", CURRENT, "5.31 6.1", TO_24, 4, 37.5, 900},
    {"m5zn", CURRENT, "5.33 6.3", "1 2 3 6 12", 4},
    {"m6g", CURRENT, "5.30 6.1", TO_16, 3.8125},
    {"m6gd", CURRENT, "5.33 6.3", TO_16, 3.8125, 59.375, 1900},
    {"m6i", CURRENT, "5.35 6.6", TO_32, 4},
    {"m6in", CURRENT, "5.36.1 6.10", TO_32, 4},
    {"m6id", CURRENT, "5.36.1 6.8", TO_32, 4, 59.375, 1900},
    {"m6idn", CURRENT, "5.36.1 6.10", TO_32, 4, 59.375, 1900},
    {"m6a", CURRENT, "5.36.1 6.8", TO_32 " 48", 4},
    {"m7g", CURRENT, "5.36.1 6.10", TO_16, 3.8125},
    {"m7gd", CURRENT, "5.36.1 6.10", TO_16, 3.8125, 59.375, 1900},
    {"m7i", CURRENT, "5.0", TO_48, 4},
    {"m7i-flex", CURRENT, "4.2", TO_16, 4},
    {"m7a", CURRENT, "5.0", TO_32 " 48", 4},
    {"m8g", CURRENT, "5.36.1 6.10", TO_48, 3.8125},
    {"m8gd", CURRENT, "5.36.2 6.15 7.1", TO_48, 3.8125, 59.375, 1900},
    {"m8a", CURRENT, "5.36.2 6.15 7.9", TO_48, 4},
    {"m8i", CURRENT, "5.36.2 6.15 7.9", TO_32 " 48 96", 4},

    {"c1", RETIRED, "", "medium 1", 1.75, 420, 420},
    {"c3", RETIRED, "", "1 2 4 8", 1.875, 20, 320},
    {"cc2", RETIRED, "", "8", 1.89, 105, 840},
    {"c4", PREVIOUS, "", "large 1 2 4 8", 1.875},
    {"c5", CURRENT, "5.13", "1 2 4 9 12 18 24", 2},
    {"c5d", CURRENT, "5.13", "1 2 4 9 12 18 24", 2, 25, 900},
    {"c5a", CURRENT, "5.31 6.1", TO_24, 2},
    {"c5ad", CURRENT, "5.33 6.3", TO_24, 2, 37.5, 1900},
    {"c5n", CURRENT, "5.20", "1 2 4 9 18", 2.625},
    {"c6g", CURRENT, "5.31 6.1", TO_16, 1.90625},
    {"c6gn", CURRENT, "5.33 6.3", TO_16, 1.90625},
    {"c6gd", CURRENT, "5.33 6.3", TO_16, 1.90625, 59.375, 1900},
    {"c6i", CURRENT, "5.35 6.6", TO_32, 2},
    {"c6in", CURRENT, "5.36.1 6.10", TO_32, 2},
    {"c6id", CURRENT, "5.36.1 6.8", TO_32, 2, 59.375, 1900},
    {"c6a", CURRENT, "5.36.1 6.8", TO_32 " 48", 2},
    {"c7g", CURRENT, "5.36.1 6.7", TO_16, 1.90625},
    {"c7gn", CURRENT, "5.36.1 6.10", TO_16, 1.90625},
    {"c7gd", CURRENT, "5.36.1 6.10", TO_16, 1.90625, 59.375, 1900},
    {"c7i", CURRENT, "5.0", TO_48, 2},
    {"c7i-flex", CURRENT, "4.2", TO_16, 2},
    {"c7a", CURRENT, "5.0", TO_32 " 48", 2},
    {"c8g", CURRENT, "5.36.1 6.10", TO_48, 1.90625},
    {"c8gd", CURRENT, "5.36.2 6.15 7.1", TO_48, 1.90625, 59.375, 1900},
    {"c8gn", CURRENT, "5.36.2 6.15 7.9", TO_48, 1.90625},
    {"c8i", CURRENT, "5.36.2 6.15 7.9", TO_32 " 48 96", 2},

    {"cr1", RETIRED, "", "8", 7.625, 7.5, 120},
    {"r3", RETIRED, "", "1 2 4 8", 7.625, 20, 320},
    {"r4", PREVIOUS, "", "1 2 4 8 16", 7.625},
    {"r5", CURRENT, "5.13", TO_24, 8},
    {"r5a", CURRENT, "5.20", TO_24, 8},
    {"r5b", CURRENT, "5.33 6.3", TO_24, 8},
    {"r5n", CURRENT, "5.31 6.1", TO_24, 8},
    {"r5d", CURRENT, "5.13", TO_24, 8, 37.5, 900},
    {"r5ad", CURRENT, "5.20", TO_24, 8, 37.5, 900},
    {"r5dn", CURRENT, "5.31 6.1", TO_24, 8, 37.5, 900},
    {"r6g", CURRENT, "5.31 6.1", TO_16, 7.625},
    {"r6gd", CURRENT, "5.33 6.3", TO_16, 7.625, 59.375, 1900},
    {"r6i", CURRENT, "5.35 6.6", TO_32, 8},
    {"r6in", CURRENT, "5.36.1 6.10", TO_32, 8},
    {"r6id", CURRENT, "5.36.1 6.8", TO_32, 8, 59.375, 1900},
    {"r6idn", CURRENT, "5.36.1 6.10", TO_32, 8, 59.375, 1900},
    {"r6a", CURRENT, "5.36.1 6.8", TO_32 " 48", 8},
    {"r7g", CURRENT, "5.36.1 6.10", TO_16, 7.625},
    {"r7gd", CURRENT, "5.36.1 6.10", TO_16, 7.625, 59.375, 1900},
    {"r7i", CURRENT, "5.0", TO_48, 8},
    {"r7iz", CURRENT, "5.0", TO_16 " 32", 8},
    {"r7a", CURRENT, "5.0", TO_32 " 48", 8},
    {"r8g", CURRENT, "5.36.1 6.10", TO_48, 7.625},
    {"r8gd", CURRENT, "5.36.2 6.15 7.1", TO_48, 7.625, 59.375, 1900},
    {"r8a", CURRENT, "5.36.2 6.15 7.9", TO_48, 8},
    {"r8i", CURRENT, "5.36.2 6.15 7.9", TO_32 " 48 96", 8},
    {"x1", CURRENT, "5.36.1 6.9", "16 32", 15.25, 30, 1920},
    {"x1e", CURRENT, "5.36.1 6.10", "1 2 4 8 16 32", 30.5, 30, 1920},
    {"x2gd", CURRENT, "5.36.1 6.10", TO_16, 15.25, 59.375, 1900},
    {"x2idn", CURRENT, "5.36.1 6.9", "16 24 32", 16, 29.6875, 1900},
    {"x2iedn", CURRENT, "5.36.1 6.9", "1 2 4 8 16 24 32", 32, 29.6875, 1900},
    {"x8g", CURRENT, "5.36.1 6.10", TO_48, 15.25},
    {"z1d", CURRENT, "5.17", "1 2 3 6 12", 8, 37.5, 900},

    {"hs1", RETIRED, "", "8", 3.65625, 1500, 2000},
    {"i2", RETIRED, "", "1 2 4 8", 7.625, 200, 800},
    {"d2", CURRENT, "", "1 2 4 8", 7.625, 1500, 2000},
    {"h1", CURRENT, "5.17", "2 4 8 16", 4, 250, 2000},
    {"i3", CURRENT, "5.9", "1 2 4 8 16", 7.625, 237.5, 1900},
    {"i3en", CURRENT, "5.25", "1 2 3 6 12 24", 8, 625, 7500},
    {"d3", CURRENT, "5.33 6.3", "1 2 4 8", 8, 1485, 1980},
    {"d3en", CURRENT, "5.33 6.3", "1 2 4 6 8 12", 4, 6990, 13980},
    {"i4i", CURRENT, "5.36.1 6.8", TO_32, 8, 234.375, 3750},
    {"i4g", CURRENT, "5.36.1 6.10", "1 2 4 8 16", 7.625, 234.375, 3750},
    {"im4gn", CURRENT, "5.35 6.6", "1 2 4 8 16", 3.8125, 468.75, 7500},
    {"is4gen", CURRENT, "5.35 6.6", "1 2 4 8", 5.71875, 937.5, 7500},
    {"i7i", CURRENT, "5.36.2 6.15 7.1", TO_48, 8, 234.375, 3750},
    {"i7ie", CURRENT, "5.36.1 6.10", "1 2 3 6 12 18 24 48", 8, 625, 7500},
    {"i8g", CURRENT, "5.36.1 6.10", TO_48, 7.625, 234.375, 3750},

    {"g2", RETIRED, "", "2", 1.875, 7.5, 60},
    {"g3", CURRENT, "5.18", "4 8 16", 7.625},
    {"g3s", CURRENT, "5.19", "1", 7.625},
    {"p2", CURRENT, "5.10", "1 8 16", 15.25},
    {"p3", CURRENT, "5.10", "2 8 16", 7.625},
    {"g4dn", CURRENT, "5.30", TO_16, 4, 31.25, 900},
    {"g5", CURRENT, "5.36.1 6.9", TO_48, 4, 62.5, 3800},
    {"p4d", CURRENT, "5.36.1 6.9", "24", 12, 83.34, 1001},
    {"g6", CURRENT, "7.2", TO_48, 4, 62.5, 940},
    {"g6e", CURRENT, "7.5", TO_48, 8, 62.5, 1900},
    {"gr6", CURRENT, "7.2", "4 8", 8, 37.5, 600},
    {"p5", CURRENT, "6.14", "48", 10.67, 158.34, 3801},
};

static cJSON *words_of(const char *text)
{
    cJSON *words = cJSON_CreateArray();
    for (char *rest = arena_strdup(text); rest;)
        json_append_string(words, strsep(&rest, " "));
    return words;
}

static bool has_word(const char *text, const char *wanted)
{
    size_t length = strlen(wanted);
    for (const char *at = text; *at; at += strspn(at, " ")) {
        size_t word_length = strcspn(at, " ");
        if (word_length == length && strncmp(at, wanted, length) == 0)
            return true;
        at += word_length;
    }
    return false;
}

/* "m" of "m7gd" */
static const char *series_of(const char *family)
{
    return arena_copy(family, strspn(family, LOWER_CASE));
}

/* "gd" of "m7gd" */
static const char *options_of(const char *family)
{
    const char *generation = family + strspn(family, LOWER_CASE);
    return generation + strspn(generation, DIGITS);
}

static bool is_graviton(const char *family)
{
    return options_of(family)[0] == 'g';
}

static const char *class_of(const char *family)
{
    const char *series = series_of(family);
    if (has_word("c cc", series))
        return "COMPUTE";
    if (has_word("r x z cr", series))
        return "HI_MEM";
    if (has_word("d h hs i im is", series))
        return "STORAGE";
    return has_word("g gr p", series) ? "GPU" : "GENERAL";
}

/* The table's spelling of a size, "4" for "4xlarge"; "" if it is none. */
static const char *short_size(const char *size)
{
    if (text_equal(size, "xlarge"))
        return "1";
    size_t digits = strspn(size, DIGITS);
    if (digits == 0)
        return size;
    bool is_multiple = text_equal(size + digits, "xlarge") && !text_equal(size, "1xlarge");
    return is_multiple ? arena_copy(size, digits) : "";
}

static const char *long_size(const char *size)
{
    if (!text_made_of(size, DIGITS))
        return size;
    return textf("%sxlarge", text_equal(size, "1") ? "" : size);
}

static int vcpus_of(const char *size)
{
    if (text_made_of(size, DIGITS))
        return 4 * (int)strtol(size, NULL, 10);
    return text_equal(size, "large") ? 2 : 1;
}

static const struct instance_family *family_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (has_word(families[i].names, name))
            return &families[i];
    return NULL;
}

/* AWS adds families every few months. The burstable ones, t2 and its heirs, never came to EMR. */
static bool could_be_offered(const char *family, const char *size)
{
    const char *series = series_of(family);
    const char *options = options_of(family);
    return has_word("c d f g gr h hpc i im inf is m p r trn x z", series) &&
           options == family + strlen(series) + 1 &&
           (!*options || text_made_of(options, LOWER_CASE "-")) &&
           has_word("large 1 2 3 4 6 8 9 12 16 18 24 32 48 96", size);
}

bool instance_type_find(const char *name, struct instance_type *type)
{
    const char *dot = name ? strchr(name, '.') : NULL;
    if (!dot)
        return false;
    const char *family_name = arena_copy(name, (size_t)(dot - name));
    const char *size = short_size(dot + 1);
    const struct instance_family *family = family_named(family_name);
    if (family ? !has_word(family->sizes, size) : !could_be_offered(family_name, size))
        return false;

    *type = (struct instance_type){
        .vcpus = vcpus_of(size),
        .ebs_only = family ? !family->largest_disk_gb : !strchr(options_of(family_name), 'd'),
        .arm = is_graviton(family_name),
        .since = family ? family->since : "",
        .listed = family != NULL,
    };
    return true;
}

static cJSON *type_view(const struct instance_family *family, const char *name, const char *size)
{
    int vcpus = vcpus_of(size);
    int storage = (int)(vcpus * family->storage_gb_per_vcpu);
    cJSON *view = cJSON_CreateObject();
    json_set_string(view, "Type", textf("%s.%s", name, long_size(size)));
    json_set_number(view, "MemoryGB", round(vcpus * family->gib_per_vcpu * 100) / 100);
    json_set_int(view, "StorageGB", storage);
    json_set_int(view, "VCPU", vcpus);
    json_set_bool(view, "Is64BitsOnly", true);
    json_set_string(
        view, "InstanceFamilyId",
        textf("%s_%s_GEN", class_of(name), family->generation != CURRENT ? "PREVIOUS" : "CURRENT"));
    json_set_bool(view, "EbsOptimizedAvailable", true);
    json_set_bool(view, "EbsOptimizedByDefault", family->generation != RETIRED);
    json_set_int(view, "NumberOfDisks", storage ? (storage - 1) / family->largest_disk_gb + 1 : 0);
    json_set_bool(view, "EbsStorageOnly", !storage);
    json_set_string(view, "Architecture", is_graviton(name) ? "AARCH64" : "X86_64");
    return view;
}

static bool is_listed_for(const struct instance_family *family, int release)
{
    return release_reaches(release, family->since) &&
           (family->generation != RETIRED || release < RELEASE(7, 0, 0));
}

cJSON *instance_types_page(struct page *page, int release)
{
    cJSON *types = cJSON_CreateArray();
    int64_t position = 0;
    for (size_t i = 0; i < COUNT_OF(families) && !page->more; i++) {
        if (!is_listed_for(&families[i], release))
            continue;
        JSON_EACH (name, words_of(families[i].names))
            JSON_EACH (size, words_of(families[i].sizes))
                if (++position > page->after && page_take(page, position))
                    json_append(types,
                                type_view(&families[i], name->valuestring, size->valuestring));
    }
    return types;
}
