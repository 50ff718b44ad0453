/* `istra optimize` on timetables, platforms, purchases that help only together, and formulas. */
#include "tests/support/answer.h"
#include "tests/support/test.h"

/* Six trains fill the hour on one line exactly, so only a timetable with no gap has no delay. */
static void write_full_hour(Folder *folder, bool one_flow)
{
    static const int MINUTES[] = {4, 6, 8, 12, 14, 16};
    g_autoptr(GString) text =
        g_string_new("[settings]\nsetting,value\nwarmup,1h\nhorizon,2h\nreplications,2\n"
                     "[elements]\nelement\nline\n"
                     "[operations]\noperation,use,duration,delay_cost\npass,line,minutes,60\n"
                     "[parameters]\nparameter,value,min,max,step,cyclic\n");
    for (int i = 0; i < 6; i++)
        g_string_append_printf(text, "at%d,0,0,58,2,yes\n", i);
    g_string_append(text, "[arrivals]\nflow,operation,at,repeat,minutes\n");
    for (int i = 0; i < 6; i++)
        g_string_append_printf(text, "line%d,pass,at%d,1h,%d\n", one_flow ? 0 : i, i, MINUTES[i]);
    answer_model(folder, "hour", text->str);
}

static void packs_a_timetable_and_names_the_trains_that_clashed(void **state)
{
    for (int seed = 1; seed <= 4; seed++) {
        write_full_hour(*state, seed % 2);
        g_autoptr(json_t) answer = answer_of(*state, 0, "optimize hour --seed %d", seed);
        assert_near(answer_number(answer, "objective"), 0, 0);
        assert_contains(answer_text(answer, "steps/0/because"),
                        seed % 2 ? " and the train of at" : " and line");
        assert_contains(answer_text(answer, "steps/0/because"), "were in each other's way");
    }
}

/* The 20 min of each of two platforms are cut at random into three stops, so some plan has no delay. Each
 * train of calls.csv has a cyclic minute and a named platform. All are in one flow, and begin alike. */
static void finds_the_plan_from_which_a_random_timetable_was_cut(void **state)
{
    for (guint32 seed = 0; seed < 4; seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(GString) parameters =
            g_string_new("[parameters]\nparameter,value,min,max,step,cyclic,choices\n");
        g_autoptr(GString) calls = g_string_new("[calls]\ntrain,place,arrival,platform,dwell\n");
        for (int i = 0, left = 0; i < 6; i++) {
            const int minutes = i % 3 == 2 ? left : 2 * g_rand_int_range(dice, 1, 5);
            left = (i % 3 ? left : 20) - minutes;
            g_string_append_printf(parameters, "at%d,0,0,18,2,yes,\ntrack%d,A,,,,,A; B\n", i, i);
            g_string_append_printf(calls, "T%d,Mid,at%d,track%d,%d\n", i, i, i, minutes);
        }
        g_autofree char *tables = g_strconcat(
            parameters->str, calls->str,
            "[settings]\nsetting,value\nwarmup,1h\nhorizon,1h\nreplications,2\n[elements]\nelement\nA\nB\n"
            "[arrivals]\nflow,operation,label,every\ntrains,stop,*,20\n"
            "[operations]\noperation,use,duration,delay_cost\nstop,place,dwell,60\n",
            NULL);
        answer_model(*state, "cut", tables);
        g_autoptr(json_t) answer = answer_of(*state, 0, "optimize cut --seed %u", seed);
        assert_true(answer_number(answer, "start/objective") > 0);
        assert_near(answer_number(answer, "objective"), 0, 0);
        assert_contains(answer_text(answer, "steps/0/because"), " and T");
        /* Neither kind of parameter has a bound, so nothing is said of a wider range. */
        assert_int_equal(json_array_size(answer_at(answer, "notes")), 0);
        const json_t *rows = answer_at(answer, "sensitivity");
        for (size_t i = 0; i < json_array_size(rows); i++) {
            assert_false(json_is_null(answer_at(json_array_get(rows, i), "up")));
            assert_int_equal(json_is_null(answer_at(json_array_get(rows, i), "down")), i % 2);
        }
    }
}

static void spends_a_large_budget_in_the_same_way_on_any_threads(void **state)
{
    write_full_hour(*state, true);
    g_autoptr(json_t) one = answer_of(*state, 0, "optimize hour --budget 3000 --threads 1");
    g_autoptr(json_t) three = answer_of(*state, 0, "optimize hour --budget 3000 --threads 3");
    assert_near(answer_number(one, "objective"), 0, 0);
    assert_near(answer_number(one, "replications"), 2950, 50);
    assert_string_equal(answer_text(one, "stopped"), "the budget was spent");
    assert_true(json_equal(answer_at(one, "steps"), answer_at(three, "steps")));
}

static void gives_each_train_a_platform_where_it_meets_no_other(void **state)
{
    /* Each train overlaps with the one before and the one after, so they must alternate. At A the first
     * costs 5. */
    answer_model(*state, "stops",
                 "[settings]\nsetting,value\nreplications,2\n[elements]\nelement\nA\nB\n"
                 "[parameters]\nparameter,choices\np0,A; B\np1,A; B\np2,A; B\np3,A; B\n"
                 "[operations]\noperation,use,duration,delay_cost,cost\n"
                 "s0,p0,15,600,if(p0 = A; 5; 0)\ns1,p1,15,600,\ns2,p2,15,600,\ns3,p3,15,600,\n"
                 "[arrivals]\nflow,operation,at\nt0,s0,0\nt1,s1,10\nt2,s2,20\nt3,s3,30\n");
    g_autoptr(json_t) answer = answer_of(*state, 0, "optimize stops");
    assert_near(answer_number(answer, "objective"), 0, 0);
    assert_string_equal(answer_text(answer, "parameters/p0"), "B");
    assert_string_equal(answer_text(answer, "parameters/p3"), "A");
}

static void buys_all_that_a_variant_lacks(void **state)
{
    /* A wagon comes each hour. Four hired gangs cope, for 4000. A crane with two drivers and a scale cost
     * 400. */
    answer_model(*state, "ramp",
                 "[settings]\nsetting,value\nreplications,2\n"
                 "[parameters]\nparameter,value,min,max,price\n"
                 "gangs,4,0,6,1000\ncranes,0,0,3,100\ndrivers,0,0,5,100\nscales,0,0,3,100\n"
                 "[elements]\nelement,count\ngang,gangs\ncrane,cranes\ndriver,drivers\nscale,scales\n"
                 "[operations]\noperation,use,duration,delay_cost,next\n"
                 "load,gang,4h,500,\nload,crane; driver(2),30,,weigh\nweigh,scale,10,500,\n"
                 "[arrivals]\nflow,operation,every\nwagons,load,1h\n");
    g_autoptr(json_t) answer = answer_of(*state, 0, "optimize ramp");
    assert_near(answer_number(answer, "objective"), 400, 1e-9);
}

/* A job takes 60 / a minutes, and then 240 / b. */
static void write_shares(Folder *folder)
{
    answer_model(folder, "shares",
                 "[settings]\nsetting,value\nreplications,2\n"
                 "[parameters]\nparameter,value,min,max,price\na,9,1,20,1\nb,9,1,20,1\ntotal,12,,,\n"
                 "[operations]\noperation,duration,next\nfirst step,60 / a,second\nsecond,240 / b,\n"
                 "[arrivals]\nflow,operation,at\nparts,first step,1:00\n");
}

static void never_runs_a_design_that_breaks_a_limit_on_parameters(void **state)
{
    /* By Lagrange's rule b is twice a. */
    write_shares(*state);
    g_autoptr(json_t) answer =
        answer_of(*state, 0, "optimize shares --minimize parts.time_mean --subject-to 'a + b <= total'");
    assert_near(answer_number(answer, "parameters/a"), 4, 0);
    assert_near(answer_number(answer, "objective"), 45, 1e-6);
    assert_string_equal(answer_text(answer, "sensitivity/0/up/verdict"), "breaks a limit");
    const json_t *tried = answer_at(answer, "pareto");
    for (size_t i = 0; i < json_array_size(tried); i++)
        assert_true(answer_number(json_array_get(tried, i), "price") <= 12);
    assert_near(answer_number(answer, "sensitivity/1/up/replications"), 0, 0);
}

static void sells_as_much_of_one_thing_as_a_step_of_another_costs(void **state)
{
    /* The price of 24 allows a = 1 with b = 14, or a = 2 with b = 4. A job then takes 104 min, or 64. */
    answer_model(*state, "cap",
                 "[settings]\nsetting,value\nreplications,2\n"
                 "[parameters]\nparameter,value,min,max,step,price\na,1,1,2,1,10\nb,14,0,14,2,1\n"
                 "[operations]\noperation,duration\nwork,90 / a + 21 - b / 2\n"
                 "[arrivals]\nflow,operation,at\nparts,work,1:00\n");
    g_autoptr(json_t) answer =
        answer_of(*state, 0, "optimize cap --minimize parts.time_mean --subject-to 'price<=24'");
    assert_near(answer_number(answer, "objective"), 64, 1e-6);
    assert_string_equal(answer_text(answer, "steps/0/change"), "a 1 → 2, b 14 → 4");
}

static void takes_a_formula_of_figures_and_parameters_as_the_goal(void **state)
{
    /* 60 / a + 15 a is least at 2, and 240 / b + 15 b at 4. */
    write_shares(*state);
    g_autoptr(json_t) answer = answer_of(*state, 0,
                                         "optimize shares --minimize '[first step].duration_mean + "
                                         "second.duration_mean + 15 * max(price; a)'");
    assert_near(answer_number(answer, "objective"), 180, 1e-6);
    assert_near(answer_number(answer, "change/mean"), 180 - (300.0 / 9 + 270), 1e-3);
    /* With a load of 2.5, the crews that are idle number `crews` less 2.5. */
    answer_crews(*state);
    g_autoptr(json_t) idle = answer_of(*state, 0,
                                       "optimize crews --set horizon=5d --minimize delay --subject-to 'crews "
                                       "* (1 - crew.utilisation) <= 4'");
    assert_near(answer_number(idle, "parameters/crews"), 6, 0);
    assert_near(answer_number(idle, "limits/0/mean"), 3.5, 2 * answer_number(idle, "limits/0/half_width"));
    assert_contains(folder_run(*state, "optimize crews --minimize 'price / crew.utilisatoin'").err,
                    "utilisation");
    assert_contains(folder_run(*state, "optimize crews --minimize 'price / '").err, "nor a formula");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(packs_a_timetable_and_names_the_trains_that_clashed),
        folder_test(finds_the_plan_from_which_a_random_timetable_was_cut),
        folder_test(spends_a_large_budget_in_the_same_way_on_any_threads),
        folder_test(gives_each_train_a_platform_where_it_meets_no_other),
        folder_test(buys_all_that_a_variant_lacks),
        folder_test(never_runs_a_design_that_breaks_a_limit_on_parameters),
        folder_test(sells_as_much_of_one_thing_as_a_step_of_another_costs),
        folder_test(takes_a_formula_of_figures_and_parameters_as_the_goal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
