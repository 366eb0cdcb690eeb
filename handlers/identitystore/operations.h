/* The handlers of Identity Store. */
#pragma once

#include "service.h"

handler identitystore_create_user;
handler identitystore_describe_user;
handler identitystore_list_users;
handler identitystore_get_user_id;
handler identitystore_delete_user;
handler identitystore_create_group;
handler identitystore_describe_group;
handler identitystore_list_groups;
handler identitystore_get_group_id;
handler identitystore_delete_group;
