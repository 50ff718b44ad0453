/* The quick writers of numbers must give exactly what printf gives. */
#include "data/base/digits.h"
#include "tests/support/simulation.h"

#include <inttypes.h>

static void assert_as_printf(double value)
{
    char own[DIGITS_ROOM + 1], wanted[64];
    *digits_of_number(own, value) = '\0';
    assert_string_equal(own, g_ascii_formatd(wanted, sizeof wanted, "%.10g", value + 0.0));
}

static void test_numbers_of_every_size_and_near_every_edge(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    assert_as_printf(-0.0);
    assert_as_printf(-1.234567891e-308);
    for (int power = -7; power <= 12; power++) {
        const double size = pow(10, power);
        for (int step = -60; step <= 60; step++) {
            assert_as_printf(size * (1 + step * 1e-11));
            assert_as_printf(-3 * size * (1 + step * 1e-11));
        }
        for (int i = 0; i < 3000; i++) {
            assert_as_printf(size * g_rand_double_range(random, -10, 10));
            assert_as_printf(size * (1e9 + g_rand_int(random) + 0.5) / 1e9);
            assert_as_printf(size * g_rand_int(random) / 1024);
            assert_as_printf(size * g_rand_int_range(random, 0, 10000) / 1000);
        }
    }
}

static void test_integers(void **state)
{
    (void)state;
    const int64_t values[] = {0, 9, 10, -1, 99, 100, 12345, 999999999999999999, INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        char own[DIGITS_ROOM + 1];
        *digits_of_integer(own, values[i]) = '\0';
        g_autofree char *wanted = g_strdup_printf("%" PRId64, values[i]);
        assert_string_equal(own, wanted);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_numbers_of_every_size_and_near_every_edge),
        cmocka_unit_test(test_integers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
