/* P-256. */
#define CURVE_PARAMETERS "p256_parameters.h"
#include "library.h"
