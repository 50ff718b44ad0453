/* Which operations keep an element occupied. */
#include "control/check/occupation.h"
#include "tests/support/tables.h"
#include "tests/support/test.h"

#include <glib.h>

/* `expected` names the operations in the order of the table. Only one element is ever occupied. */
static void expect(const char *expected, const char *operations)
{
    Design *design = tables_design(
        (Tables){"flow,operation\nf,enter\n", operations, .elements = "element,groups\ntrack,yard\n"});
    const Occupations found = occupations_of(design->arena, design);
    g_autoptr(GString) names = g_string_new("");
    for (int operation = 0; operation < design->spec.operations.count; operation++)
        for (int i = 0; i < found.count; i++)
            if (found.items[i].operation == operation)
                g_string_append_printf(names, "%s ", design->spec.operations.items[operation].name);
    assert_string_equal(g_strchomp(names->str), expected);
    tables_design_free(design);
}

static void a_job_that_times_out_keeps_what_it_holds(void **state)
{
    (void)state;
    expect("enter work tow", "operation,hold,release,timeout,on_timeout,next\n"
                             "enter,track,,,,work\nwork,,track,5,tow,leave\ntow,,track,,,leave\nleave\n");
}

static void the_release_of_a_group_frees_its_member(void **state)
{
    (void)state;
    expect("enter work", "operation,hold,release,next\nenter,track,,work\nwork,,yard,leave\nleave\n");
}

static void new_jobs_hold_nothing(void **state)
{
    (void)state;
    expect(
        "enter work",
        "operation,hold,spawn,alongside,next\nenter,track,report,,work(50%)\nwork,,,clean\nreport\nclean\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_that_times_out_keeps_what_it_holds),
        cmocka_unit_test(the_release_of_a_group_frees_its_member),
        cmocka_unit_test(new_jobs_hold_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
