/* The handlers of Service Quotas. */
#pragma once

#include "service.h"

handler quotas_list_services;
handler quotas_list;
handler quotas_list_defaults;
handler quotas_get;
handler quotas_get_default;
