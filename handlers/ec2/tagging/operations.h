/* The tag operations, which apply to every kind of EC2 resource. */
#pragma once

#include "service.h"

handler ec2_create_tags;
handler ec2_delete_tags;
handler ec2_describe_tags;
