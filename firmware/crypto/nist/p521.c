/* P-521. */
#define CURVE_PARAMETERS "p521_parameters.h"
#include "library.h"
