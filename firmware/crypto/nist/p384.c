/* P-384. */
#define CURVE_PARAMETERS "p384_parameters.h"
#include "library.h"
