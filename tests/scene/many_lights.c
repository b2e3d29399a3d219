// Choosing among more lights than a draw takes, against a look at every one.
#include "check.h"
#include "scene/render/light_tree.h"

#include <rastrum/math.h>

enum { LIGHTS = 3000, CHOSEN = RST_MAX_PBR_LIGHTS - 1 };

static rst_vec3 random_place(random_state *random)
{
    rst_vec3 place;
    place.x = random_float(random, -100, 100);
    place.y = random_float(random, -5, 5);
    place.z = random_float(random, -100, 100);
    return place;
}

static void the_tree_finds_the_brightest_lights(void **state)
{
    (void)state;
    random_state random = {3};
    static rst_light lights[LIGHTS];
    for (size_t i = 0; i < LIGHTS; i++) {
        const bool directional = one_in(&random, 100);
        lights[i] = rst_light_default(directional ? RST_LIGHT_DIRECTIONAL : RST_LIGHT_POINT);
        lights[i].position = random_place(&random);
        lights[i].intensity = random_float(&random, 0, directional ? 0.05f : 4);
        lights[i].range = one_in(&random, 3) ? 0 : random_float(&random, 1, 20);
    }
    rsti_light_tree tree = {0};
    assert_true(rsti_light_tree_build(&tree, lights, LIGHTS, NULL, NULL));

    for (int trial = 0; trial < 100; trial++) {
        const double size = random_float(&random, 0, 3);
        const rsti_affine box = {
            {{size, 0, 0}, {0, size, 0}, {0, 0, size}, rst_dvec3_from_vec3(random_place(&random))}};
        rst_light chosen[CHOSEN];
        assert_int_equal(rsti_light_tree_choose(&tree, &box, chosen, CHOSEN), CHOSEN);
        const double dimmest = rsti_light_brightness(&chosen[CHOSEN - 1], &box);
        int brighter = 0;
        for (size_t i = 0; i < LIGHTS; i++)
            brighter += rsti_light_brightness(&lights[i], &box) > dimmest;
        assert_int_equal(brighter, CHOSEN - 1);
    }
    rsti_light_tree_release(&tree, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tree_finds_the_brightest_lights)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
