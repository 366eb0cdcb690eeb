/* The handlers of S3 Control. */
#pragma once

#include "service.h"

handler s3control_list_tags_for_resource;
handler s3control_tag_resource;
handler s3control_untag_resource;
