/* The handlers of SSO Admin, which is IAM Identity Center's API. */
#pragma once

#include "service.h"

handler ssoadmin_list_instances;
handler ssoadmin_describe_instance;
