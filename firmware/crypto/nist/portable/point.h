/* The point formulas over any back end's field routines, one product at a time. */
#ifndef CB_NIST_PORTABLE_POINT_H
#define CB_NIST_PORTABLE_POINT_H

#include "../../common/wipe.h"
#include "../backend_api.h"

#ifndef CB_NIST_HAS_MUL_PAIR
void field_mul_pair(element *r, element *s, const element *a, const element *b, const element *c,
                    const element *d)
{
    field_mul(r, a, b);
    field_mul(s, c, d);
}
#endif

#ifndef CB_NIST_HAS_FORMULAS

/* 4 M + 4 S. With m = 3 (x - z^2) (x + z^2) and s = 4 x y^2, the double is
 * (m^2 - 2 s, m (s - x') - 8 y^4, 2 y z). */
CB_NOINLINE void point_double(jacobian *p, unsigned count)
{
    element m, s, t;

    do {
        field_sqr(&t, &p->z);
        field_sub(&m, &p->x, &t);
        field_add(&t, &p->x, &t);
        field_mul(&t, &m, &t);
        field_add(&m, &t, &t);
        field_add(&m, &m, &t);
        field_mul(&p->z, &p->z, &p->y);
        field_add(&p->z, &p->z, &p->z);
        field_sqr(&p->y, &p->y);
        field_add(&p->y, &p->y, &p->y);
        field_add(&t, &p->y, &p->y);
        field_mul(&s, &p->x, &t);
        field_sqr(&p->y, &p->y);
        field_add(&p->y, &p->y, &p->y);
        field_sqr(&p->x, &m);
        field_sub(&p->x, &p->x, &s);
        field_sub(&p->x, &p->x, &s);
        field_sub(&s, &s, &p->x);
        field_mul(&s, &s, &m);
        field_sub(&p->y, &s, &p->y);
    } while (--count);
}

/*
 * p = p + (x, y). With h = x p.z^2 - p.x, r = y p.z^3 - p.y and v = p.x h^2, the sum is
 * (r^2 - h^3 - 2 v, r (v - x') - p.y h^3, p.z h). For h = 0 that makes x' = r^2.
 */
static CB_NOINLINE void add_coordinates(jacobian *p, const element *x, const element *y)
{
    element h, r, t;

    field_sqr(&t, &p->z);
    field_mul(&h, x, &t);
    field_mul(&t, &t, &p->z);
    field_mul(&r, y, &t);
    field_sub(&h, &h, &p->x);
    field_sub(&r, &r, &p->y);
    field_mul(&p->z, &p->z, &h);
    field_sqr(&t, &h);
    field_mul(&h, &h, &t);
    field_mul(&t, &p->x, &t);
    field_sqr(&p->x, &r);
    field_sub(&p->x, &p->x, &h);
    field_sub(&p->x, &p->x, &t);
    field_sub(&p->x, &p->x, &t);
    field_sub(&t, &t, &p->x);
    field_mul(&t, &t, &r);
    field_mul(&p->y, &p->y, &h);
    field_sub(&p->y, &t, &p->y);
}

/* 8 M + 3 S */
void point_add_affine(jacobian *p, const affine *q)
{
    add_coordinates(p, &q->x, &q->y);
}

/* 12 M + 4 S. Scaling by q.z maps both points to a curve on which q is affine. */
void point_add(jacobian *p, const jacobian *q)
{
    element t;

    field_sqr(&t, &q->z);
    field_mul(&p->x, &p->x, &t);
    field_mul(&t, &t, &q->z);
    field_mul(&p->y, &p->y, &t);
    add_coordinates(p, &q->x, &q->y);
    field_mul(&p->z, &p->z, &q->z);
}

#endif
#endif
