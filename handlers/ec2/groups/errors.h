/* The errors that several security group operations share. */
#pragma once

#include "handlers/ec2/errors.h"

#define ERR_GROUP_NOT_FOUND 400, "InvalidGroup.NotFound"
#define ERR_GROUP_ID_MALFORMED 400, "InvalidGroupId.Malformed"
#define ERR_NAME_NOT_FOUND                                                                         \
    ERR_GROUP_NOT_FOUND, "The security group '%s' does not exist in default VPC '%s'"
#define ERR_NO_DEFAULT_VPC 400, "VPCIdNotSpecified"
#define ERR_NO_SUCH_PERMISSION                                                                     \
    400, "InvalidPermission.NotFound", "The specified rule does not exist in this security group."
