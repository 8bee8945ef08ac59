/* What the collector needs in order to time field and point operations. Numbers are below p. */
#ifndef CB_NIST_MEASURED_H
#define CB_NIST_MEASURED_H

#include "backend_api.h"
#include "integers.h"
#include "points.h"

void GLOBAL(field_decode)(element *r, const uint8_t bytes[BYTES])
{
    uint32_t integer[LIMBS];

    read_integer(integer, bytes);
    field_from_integer(r, integer);
}

void GLOBAL(field_encode)(uint8_t bytes[BYTES], const element *a)
{
    field_write(bytes, a);
}

void GLOBAL(point_decode)(jacobian *r, const uint8_t bytes[3 * BYTES])
{
    GLOBAL(field_decode)(&r->x, bytes);
    GLOBAL(field_decode)(&r->y, bytes + BYTES);
    GLOBAL(field_decode)(&r->z, bytes + 2 * BYTES);
}

/* With z = 1, so that the answer does not depend on the formulas. */
void GLOBAL(point_encode)(uint8_t bytes[3 * BYTES], const jacobian *p)
{
    jacobian copy;

    field_copy(&copy.x, &p->x);
    field_copy(&copy.y, &p->y);
    field_copy(&copy.z, &p->z);
    normalise(&copy);
    field_write(bytes, &copy.x);
    field_write(bytes + BYTES, &copy.y);
    write_integer(bytes + 2 * BYTES, one);
}

void GLOBAL(point_double_once)(jacobian *p)
{
    point_double(p, 1);
}

#endif
