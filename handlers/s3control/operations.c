/* The operations of S3 Control that we answer. */
#include "handlers/s3control/operations.h"

#include "handlers/s3control/s3control.h"

static const struct operation operations[] = {
    {"ListTagsForResource", s3control_list_tags_for_resource, 0},
    {"TagResource", s3control_tag_resource, 0},
    {"UntagResource", s3control_untag_resource, 0},
    {0},
};

static const struct resource_kind *const kinds[] = {NULL};

const struct family s3control_family = {operations, kinds};
