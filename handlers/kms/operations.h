/* The handlers of KMS. */
#pragma once

#include "service.h"

handler kms_create_key;
handler kms_describe_key;
handler kms_list_keys;
handler kms_update_key_description;
handler kms_enable_key;
handler kms_disable_key;
handler kms_schedule_key_deletion;
handler kms_cancel_key_deletion;

handler kms_put_key_policy;
handler kms_get_key_policy;
handler kms_list_key_policies;
handler kms_enable_key_rotation;
handler kms_disable_key_rotation;
handler kms_get_key_rotation_status;
handler kms_tag_resource;
handler kms_untag_resource;
handler kms_list_resource_tags;

handler kms_create_alias;
handler kms_update_alias;
handler kms_list_aliases;
handler kms_delete_alias;
