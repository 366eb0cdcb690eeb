/* The handlers of S3. */
#pragma once

#include "service.h"

handler s3_create_bucket;
handler s3_head_bucket;
handler s3_get_bucket_location;
handler s3_list_buckets;
handler s3_delete_bucket;

handler s3_put_setting;
handler s3_get_setting;
handler s3_delete_setting;

handler s3_put_bucket_acl;
handler s3_get_bucket_acl;
handler s3_put_object_acl;
handler s3_get_object_acl;

handler s3_put_bucket_tagging;
handler s3_get_bucket_tagging;
handler s3_put_object_tagging;
handler s3_get_object_tagging;

handler s3_put_object;
handler s3_copy_object;
handler s3_head_object;
handler s3_get_object;
handler s3_delete_object;
handler s3_delete_objects;

handler s3_create_multipart_upload;
handler s3_upload_part;
handler s3_complete_multipart_upload;
handler s3_abort_multipart_upload;

handler s3_list_objects;
handler s3_list_objects_v2;
handler s3_list_object_versions;
