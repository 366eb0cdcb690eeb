/* The network's own errors. Each kind of resource carries its not-found error itself. */
#pragma once

#include "handlers/ec2/errors.h"

#define ERR_ADDRESS_TAKEN 400, "InvalidIPAddress.InUse", "The specified address is already in use."
#define ERR_ALREADY_ASSOCIATED 400, "Resource.AlreadyAssociated"
#define ERR_ASSOCIATION_NOT_FOUND                                                                  \
    400, "InvalidAssociationID.NotFound", "The association ID '%s' does not exist"
#define ERR_BAD_CIDR                                                                               \
    ERR_INVALID_VALUE, "Value (%s) for parameter %s is invalid. This is not a valid CIDR block."
#define ERR_CIDR_LIMIT 400, "CidrLimitExceeded"
#define ERR_DIFFERENT_NETWORKS ERR_INVALID_VALUE, "%s %s and %s %s belong to different networks"
#define ERR_GATEWAY_NOT_ATTACHED 400, "Gateway.NotAttached"
#define ERR_NOT_PERMITTED 400, "OperationNotPermitted"
#define ERR_OUTSIDE_SUBNET                                                                         \
    ERR_INVALID_VALUE, "Address does not fall within the subnet's address range"
#define ERR_ROUTE_EXISTS 400, "RouteAlreadyExists"
#define ERR_SERVICE_NAME 400, "InvalidServiceName", "The Vpc Endpoint Service '%s' does not exist"
#define ERR_SERVICE_OWNED                                                                          \
    400, "AuthFailure", "You do not have permission to access the specified resource."
#define ERR_SUBNET_FULL                                                                            \
    400, "InsufficientFreeAddressesInSubnet",                                                      \
        "The specified subnet does not have enough free addresses to satisfy the request."
