// Built with -O3 -ffast-math, and with fused multiply-add where the processor has it.
#include "check.h"

#include <rastrum/matrix.h>

#if defined(__x86_64__)
#define MAY_FUSE __attribute__((target("fma"), flatten, noinline))
#define CAN_RUN __builtin_cpu_supports("fma")
#else
#define MAY_FUSE __attribute__((flatten, noinline))
#define CAN_RUN true
#endif

MAY_FUSE static void multiply(const rst_mat4 *a, const rst_mat4 *b, rst_mat4 *product)
{
    *product = rst_mat4_multiply(*a, *b);
}

// (1 + 2^-12)^2 is 1 + 2^-11 + 2^-24, whose last term is lost to rounding unless it is fused with
// the sum. And 2^24 + 1 + 1 - 2^24 is 0 only when it is summed from the left.
static void each_product_and_sum_is_rounded_in_order(void **state)
{
    (void)state;
    if (!CAN_RUN) skip();
    static volatile const float k = 1 + 0x1p-12f, large = 0x1p24f;
    const rst_mat4 a = {{{k, -k, 0, 0}, {0, 0, k, -k}, {large, 1, 1, -large}}};
    const rst_mat4 b = {{{k, 1}, {k, 1}, {k, 1}, {k, 1}}};
    rst_mat4 product;
    multiply(&a, &b, &product);
    assert_near(product.m[0][0], 0, 0);
    assert_near(product.m[1][0], 0, 0);
    assert_near(product.m[2][1], 0, 0);
}

static void the_inline_product_has_the_bits_of_the_librarys(void **state)
{
    (void)state;
    if (!CAN_RUN) skip();
    random_state random = {19};
    for (int round = 0; round < 1000; round++) {
        rst_mat4 factors[2], product;
        for (int i = 0; i < 32; i++)
            factors[i / 16].m[i / 4 % 4][i % 4] = random_float(&random, -2, 2);
        multiply(&factors[0], &factors[1], &product);
        const rst_mat4 expected = (rst_mat4_multiply)(factors[0], factors[1]);
        assert_memory_equal(&product, &expected, sizeof product);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_product_and_sum_is_rounded_in_order),
        cmocka_unit_test(the_inline_product_has_the_bits_of_the_librarys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
