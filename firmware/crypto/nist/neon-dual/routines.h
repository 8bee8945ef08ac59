/* This back end's C. The field's products and the point formulas are in the assembly. */
#include "divide.h"
#include "field.h"
#include "select.h"
