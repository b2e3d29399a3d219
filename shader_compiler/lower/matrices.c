// Products, determinants and inverses. A matrix's scalars run column by column.
#include "lowering.h"

static node *sum_of_products(node *const *a, uint32_t a_stride, node *const *b, uint32_t count)
{
    node *sum = multiply(a[0], b[0]);
    for (uint32_t i = 1; i < count; i++)
        sum = add(sum, multiply(a[i * a_stride], b[i]));
    return sum;
}

node *dot_product(value a, value b)
{
    return sum_of_products(a.scalars, 1, b.scalars, a.type->size.scalars);
}

// Of the columns and rows whose bits are set, by expansion along the first of those columns.
static node *minor_of(value matrix, uint32_t columns, uint32_t rows)
{
    graph *g = matrix.scalars[0]->graph;
    if (!columns) return number(g, 1);
    const uint32_t size = matrix.type->length, column = (uint32_t)__builtin_ctz(columns);
    node *sum = number(g, 0);
    bool negative = false;
    for (uint32_t row = 0; row < size; row++) {
        if (!(rows >> row & 1)) continue;
        node *term = multiply(matrix.scalars[column * size + row],
                              minor_of(matrix, columns & (columns - 1), rows & ~(1u << row)));
        sum = negative ? subtract(sum, term) : add(sum, term);
        negative = !negative;
    }
    return sum;
}

node *determinant(value matrix)
{
    const uint32_t all = (1u << matrix.type->length) - 1;
    return minor_of(matrix, all, all);
}

void invert(value matrix, value result)
{
    const uint32_t size = matrix.type->length, all = (1u << size) - 1;
    node *whole = determinant(matrix), *factor = divide(number(whole->graph, 1), whole);
    for (uint32_t column = 0; column < size; column++)
        for (uint32_t row = 0; row < size; row++) {
            node *part =
                multiply(minor_of(matrix, all & ~(1u << row), all & ~(1u << column)), factor);
            result.scalars[column * size + row] =
                (row + column) % 2 ? unary(OP_NEGATE, part) : part;
        }
}

// `a` has `inner` columns and `b` as many rows. A vector is a row on the left, a column on the
// right.
static void multiply_matrices(value a, value b, uint32_t inner, value result)
{
    const uint32_t rows = a.type->size.scalars / inner;
    for (uint32_t i = 0; i < result.type->size.scalars; i++)
        result.scalars[i] =
            sum_of_products(a.scalars + i % rows, rows, b.scalars + i / rows * inner, inner);
}

bool lower_matrix(lowering *l, instruction at)
{
    switch (opcode_of(at)) {
    case SpvOpDot:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct: {
        const value a = value_of(l, at[3]), b = value_of(l, at[4]);
        multiply_matrices(a, b, opcode_of(at) == SpvOpOuterProduct ? 1 : a.type->length,
                          result_of(l, at));
        return true;
    }
    case SpvOpTranspose: {
        const value matrix = value_of(l, at[3]), result = result_of(l, at);
        const uint32_t columns = matrix.type->length, rows = result.type->length;
        for (uint32_t i = 0; i < columns * rows; i++)
            result.scalars[i] = matrix.scalars[i % columns * rows + i / columns];
        return true;
    }
    default: return false;
    }
}
