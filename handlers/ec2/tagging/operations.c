/* The dispatch table of EC2's tag operations. */
#include "handlers/ec2/tagging/operations.h"

static const struct operation operations[] = {
    {"CreateTags", ec2_create_tags},
    {"DeleteTags", ec2_delete_tags},
    {"DescribeTags", ec2_describe_tags},
    {0},
};

const struct family ec2_tags_family = {operations};
