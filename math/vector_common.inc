// What vectors of every size share. vector.c includes this once per size, having defined:
//   VECTOR             the type
//   NAME(verb)         the function's name
//   EACH(term, ...)    term(x, ...), term(y, ...) and so on, separated by commas
//   JOIN(op, term)     term(x) op term(y) and so on

// clang-format off
#define INFIX(k, a, op, b) ((a).k op (b).k)
#define INFIX_SCALAR(k, a, op, scalar) ((a).k op (scalar))
// clang-format on

VECTOR NAME(add)(VECTOR a, VECTOR b)
{
    return (VECTOR){EACH(INFIX, a, +, b)};
}

VECTOR NAME(subtract)(VECTOR a, VECTOR b)
{
    return (VECTOR){EACH(INFIX, a, -, b)};
}

VECTOR NAME(multiply)(VECTOR a, VECTOR b)
{
    return (VECTOR){EACH(INFIX, a, *, b)};
}

VECTOR NAME(multiply_scalar)(VECTOR v, float factor)
{
    return (VECTOR){EACH(INFIX_SCALAR, v, *, factor)};
}

VECTOR NAME(divide)(VECTOR a, VECTOR b)
{
    return (VECTOR){EACH(INFIX, a, /, b)};
}

VECTOR NAME(divide_scalar)(VECTOR v, float divisor)
{
    return (VECTOR){EACH(INFIX_SCALAR, v, /, divisor)};
}

VECTOR NAME(negate)(VECTOR v)
{
    return NAME(multiply_scalar)(v, -1);
}

#define CHOOSE(k, a, op, b) (INFIX(k, a, op, b) ? (a).k : (b).k)

VECTOR NAME(min)(VECTOR a, VECTOR b)
{
    return (VECTOR){EACH(CHOOSE, a, <, b)};
}

VECTOR NAME(max)(VECTOR a, VECTOR b)
{
    return (VECTOR){EACH(CHOOSE, a, >, b)};
}

VECTOR NAME(clamp)(VECTOR v, VECTOR min, VECTOR max)
{
    return NAME(max)(min, NAME(min)(max, v));
}

bool NAME(equals)(VECTOR a, VECTOR b)
{
#define SAME(k) (a.k == b.k)
    return JOIN(&&, SAME);
}

float NAME(dot)(VECTOR a, VECTOR b)
{
#define PRODUCT(k) (a.k * b.k)
    return JOIN(+, PRODUCT);
}

float NAME(length_squared)(VECTOR v)
{
    return NAME(dot)(v, v);
}

// In double precision, where no float's square overflows or vanishes.
float NAME(length)(VECTOR v)
{
#define SQUARE(k) ((double)v.k * v.k)
    return (float)sqrt(JOIN(+, SQUARE));
}

float NAME(distance)(VECTOR a, VECTOR b)
{
    return NAME(length)(NAME(subtract)(a, b));
}

float NAME(distance_squared)(VECTOR a, VECTOR b)
{
    return NAME(length_squared)(NAME(subtract)(a, b));
}

VECTOR NAME(normalize)(VECTOR v)
{
    return NAME(divide_scalar)(v, NAME(length)(v));
}

VECTOR NAME(lerp)(VECTOR a, VECTOR b, float amount)
{
    return NAME(add)(a, NAME(multiply_scalar)(NAME(subtract)(b, a), amount));
}

VECTOR NAME(smooth_step)(VECTOR a, VECTOR b, float amount)
{
#define SMOOTH_STEP(k, t) rst_smooth_step(a.k, b.k, t)
    return (VECTOR){EACH(SMOOTH_STEP, amount)};
}

VECTOR NAME(barycentric)(VECTOR a, VECTOR b, VECTOR c, float u, float v)
{
    return NAME(add)(NAME(lerp)(a, b, u), NAME(multiply_scalar)(NAME(subtract)(c, a), v));
}

VECTOR NAME(catmull_rom)(VECTOR a, VECTOR b, VECTOR c, VECTOR d, float amount)
{
#define CATMULL_ROM(k, t) rst_catmull_rom(a.k, b.k, c.k, d.k, t)
    return (VECTOR){EACH(CATMULL_ROM, amount)};
}

VECTOR NAME(hermite)(VECTOR a, VECTOR tangent_a, VECTOR b, VECTOR tangent_b, float amount)
{
#define HERMITE(k, t) rst_hermite(a.k, tangent_a.k, b.k, tangent_b.k, t)
    return (VECTOR){EACH(HERMITE, amount)};
}

#undef VECTOR
#undef NAME
#undef EACH
#undef JOIN
