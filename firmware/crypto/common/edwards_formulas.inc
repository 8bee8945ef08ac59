/*
 * Doubling and addition on a twisted Edwards curve with a = -1 (Hisil, Wong, Carter and Dawson),
 * for a back end without fused ones. The file that includes this defines:
 *
 *     FIELD(name)   the field routine of that name
 *     CURVE(name)   the curve's type or routine of that name
 *     ELEMENT       the field's type
 */

/* (X, Y, Z) = (E F, G H, F G), where F and G are in x and y. */
static void complete(CURVE(point) *p)
{
    FIELD(mul)(&p->z, &p->x, &p->y);
    FIELD(mul)(&p->x, &p->x, &p->e);
    FIELD(mul)(&p->y, &p->y, &p->h);
}

void CURVE(double)(CURVE(point) *p, unsigned count)
{
    do {
        FIELD(add)(&p->e, &p->x, &p->y);
        FIELD(sqr)(&p->e, &p->e);
        FIELD(sqr)(&p->x, &p->x);
        FIELD(sqr)(&p->y, &p->y);
        FIELD(sqr)(&p->z, &p->z);
        FIELD(add)(&p->h, &p->x, &p->y);
        FIELD(sub)(&p->e, &p->h, &p->e);
        FIELD(sub)(&p->y, &p->x, &p->y);
        FIELD(add)(&p->z, &p->z, &p->z);
        FIELD(add)(&p->x, &p->y, &p->z);
        complete(p);
    } while (--count > 0);
}

void CURVE(add)(CURVE(point) *p, const CURVE(entry) *q)
{
    ELEMENT c;

    FIELD(mul)(&c, &p->e, &p->h);
    FIELD(mul)(&c, &c, &q->product);
    FIELD(sub)(&p->e, &p->y, &p->x);
    FIELD(add)(&p->h, &p->y, &p->x);
    FIELD(mul)(&p->x, &p->e, &q->difference);
    FIELD(mul)(&p->y, &p->h, &q->sum);
    FIELD(sub)(&p->e, &p->y, &p->x);
    FIELD(add)(&p->h, &p->y, &p->x);
    FIELD(sub)(&p->x, &p->z, &c);
    FIELD(add)(&p->y, &p->z, &c);
    complete(p);
}
