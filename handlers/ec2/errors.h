/* The errors that all of EC2 shares. */
#pragma once

#define ERR_INVALID_VALUE 400, "InvalidParameterValue"
#define ERR_INVALID_PARAMETER 400, "InvalidParameter"
#define ERR_INVALID_COMBINATION 400, "InvalidParameterCombination"
#define ERR_MISSING 400, "MissingParameter"
#define ERR_MISSING_PARAMETER ERR_MISSING, "The request must contain the parameter %s"
#define ERR_DEPENDENCY 400, "DependencyViolation"
#define ERR_TOO_MANY_RESOURCES                                                                     \
    400, "ResourceCountExceeded",                                                                  \
        "The number of resources allowed for this request (%d) is exceeded"
