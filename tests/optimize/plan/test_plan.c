/* `istra plan` on problems whose best plans follow by hand. */
#include "istra/include/istra.h"
#include "tests/support/answer.h"
#include "tests/support/test.h"

/* The goods train takes the line from 0 to 10, so the express waits for 8 min. If the goods train gives way,
 * it waits for 5. */
static void write_line(Folder *folder, const char *lateness)
{
    g_autofree char *tables = g_strdup_printf(
        "[elements]\nelement\nline\n[operations]\noperation,use,duration\nrun,line,needs\n"
        "[arrivals]\nflow,label,operation,at,needs,lateness\ngoods,G,run,0,10,\nexpress,E,run,2,3,%s\n",
        lateness);
    answer_model(folder, "line", tables);
}

static void the_slow_train_gives_way(void **state)
{
    write_line(*state, "");
    g_autoptr(json_t) answer = answer_of(*state, 0, "plan line --at 'r*' --minimize delay");
    assert_near(answer_number(answer, "before/mean"), 8, 1e-9);
    assert_near(answer_number(answer, "after/mean"), 5, 1e-9);
    assert_int_equal(json_array_size(answer_at(answer, "plan")), 1);
    assert_string_equal(answer_text(answer, "plan/0/gives_way_to"), "E");
    g_autoptr(json_t) again =
        answer_of(*state, 0, "plan %s --at run --minimize delay", answer_text(answer, "best"));
    assert_near(answer_number(again, "before/mean"), 5, 1e-9);
    assert_near(answer_number(again, "after/mean"), 5, 1e-9);
    assert_contains(folder_run(*state, "plan line --at run --format csv").out, "\nG,run,,,,,E,run,,\n");
    assert_contains(folder_run(*state, "plan line --at run --report").out, "waits until E starts run");
}

static void a_limit_forbids_the_hold(void **state)
{
    write_line(*state, "");
    g_autoptr(json_t) answer = answer_of(*state, 0, "plan line --at run --subject-to 'goods.time_mean<=12'");
    assert_int_equal(json_array_size(answer_at(answer, "plan")), 0);
    assert_int_equal(folder_run(*state, "plan line --at run --subject-to 'delay<=1'").status, 4);
}

/* The short train takes the first track, which is the only one for the long train. */
static void the_short_train_leaves_the_long_track_free(void **state)
{
    answer_model(*state, "station",
                 "[arrivals]\nflow,label,operation,at,from,length\nf,S,enter,0,in,100\nf,L,enter,5,in,400\n"
                 "[operations]\noperation,move,duration,next\nenter,platforms,1,stop\nstop,,10,\n"
                 "[layout]\npiece,kind,length,left,right,groups\nin,boundary,,,w,\nw,switch,30,in,p1; p2,\n"
                 "p1,track,500,w,,platforms\np2,track,200,w,,platforms\n");
    g_autoptr(json_t) answer = answer_of(*state, 0, "plan station --minimize delay --self-check");
    assert_near(answer_number(answer, "before/mean"), 6, 1e-9);
    assert_near(answer_number(answer, "after/mean"), 0, 1e-9);
    assert_contains(answer_text(answer, "plan/0/track"), "p2");
}

/* With the express at a time t between 2 and 3, giving way costs t + 3, and going first 10 - t. If t is
 * between 6 and 7, going first is better. */
static void under_lateness_a_hold_must_pay_on_average(void **state)
{
    write_line(*state, "uniform(0; 1)");
    g_autoptr(json_t) one = answer_of(*state, 0, "plan line --at run --minimize delay --threads 1");
    assert_near(answer_number(one, "after/mean"), 5.5, 0.4);
    assert_contains(answer_text(one, "plan/0/hold"), "min");
    g_autoptr(json_t) three = answer_of(*state, 0, "plan line --at run --minimize delay --threads 3");
    assert_true(json_equal(answer_at(one, "plan"), answer_at(three, "plan")));
    assert_near(answer_number(one, "spent"), answer_number(three, "spent"), 0);
    write_line(*state, "uniform(4; 5)");
    g_autoptr(json_t) late = answer_of(*state, 0, "plan line --at run --minimize delay");
    assert_int_equal(json_array_size(answer_at(late, "plan")), 0);
}

/* The express can only come over `main`, which the goods train would have until 10. If that takes the loop,
 * nobody waits. To give way would cost it 5 min. */
static void the_goods_train_takes_the_other_route(void **state)
{
    answer_model(
        *state, "routes",
        "[arrivals]\nflow,label,operation,at,from,to,needs\nf,G,run,0,west,east,10\nf,E,run,2,north,south,3\n"
        "[operations]\noperation,move,duration\nrun,to,needs\n"
        "[layout]\npiece,kind,length,left,right\nwest,boundary,,,w\nnorth,boundary,,,a\nw,switch,10,west,a; "
        "loop\n"
        "a,switch,10,w; north,main\nmain,track,500,a,b\nb,switch,10,main,e; south\nloop,track,900,w,e\n"
        "e,switch,10,b; loop,east\neast,boundary,,e,\nsouth,boundary,,b,\n");
    g_autoptr(json_t) answer = answer_of(*state, 0, "plan routes --minimize delay --self-check");
    assert_near(answer_number(answer, "before/mean"), 8, 1e-9);
    assert_near(answer_number(answer, "after/mean"), 0, 1e-9);
    assert_string_equal(answer_text(answer, "plan/0/via"), "loop");
    /* Now the goods train needs 10.8 min over `main`, so the express waits for 3.8. The loop would end that
     * delay, but is 7.6 min slower. */
    answer_model(
        *state, "routes",
        "[arrivals]\nflow,label,operation,at,from,to,top\nf,G,run,0,west,east,3\nf,E,run,7,north,south,10\n"
        "[operations]\noperation,move,speed\nrun,to,top\n");
    g_autoptr(json_t) slow = answer_of(*state, 0, "plan routes --minimize delay");
    assert_near(answer_number(slow, "after/mean"), 3.8, 1e-3);
    assert_int_equal(json_array_size(answer_at(slow, "plan")), 0);
}

/* Each place is a section for one train. G enters C at 10 for 10 min, and E wants it at 12 for 3. Nowhere
 * else do they meet. */
static void a_train_gives_way_at_one_of_its_calls(void **state)
{
    answer_model(
        *state, "calls",
        "[elements]\nelement\nA\nB\nC\nD\n[arrivals]\nflow,label,operation,needs\nf,G,run,10\nf,E,run,3\n"
        "[operations]\noperation,use,duration,earliest,next\nrun,next_place,needs,departure,run\n"
        "[calls]\ntrain,place,departure\nG,A,0:00\nG,B,0:10\nG,C,0:20\nE,A,0:09\nE,D,0:12\nE,C,0:15\n");
    g_autoptr(json_t) answer = answer_of(*state, 0, "plan calls --at run --minimize delay");
    assert_near(answer_number(answer, "before/mean"), 8, 1e-9);
    assert_near(answer_number(answer, "after/mean"), 5, 1e-9);
    assert_string_equal(answer_text(answer, "plan/0/call"), "B");
    assert_string_equal(answer_text(answer, "plan/0/gives_way_call"), "D");
}

/* Each hour the express would follow the goods train for 15 km. If that waits at Mid, the express is never
 * held up. */
static void an_express_overtakes_on_a_signalled_line(void **state)
{
    answer_model(
        *state, "overtaking",
        "[layout]\npiece,kind,length,right,signal,groups\nWest,boundary,,a1,,\na1,track,3000,a2,right,\n"
        "a2,track,3000,w,right,\nw,switch,0,Mid 1; Mid 2,,\nMid 1,track,1000,e,right,Mid\n"
        "Mid 2,track,1000,e,right,Mid\ne,switch,0,b1,,\nb1,track,5000,b2,right,\nb2,track,10000,East,right,\n"
        "East,boundary,,,,\n"
        "[calls]\ntrain,place,departure\nG,West,6:00\nG,Mid,6:07\nG,East,6:22\nE,West,6:06\nE,Mid,6:09:30\nE,"
        "East,6:17\n"
        "[arrivals]\nflow,operation,label,top,value,every,count\ngoods,run,G,60,60,1h,3\nexpress,run,E,120,"
        "600,1h,3\n"
        "[operations]\noperation,move,speed,earliest,delay_cost,next\nrun,next_place,top,departure,value,"
        "run\n");
    g_autoptr(json_t) answer = answer_of(*state, 0, "plan overtaking --self-check");
    /* The goods train waits from 6:07 until the express has left the first block, at 6:12. */
    assert_near(answer_number(answer, "after/mean"), 3 * 5, 1e-3);
    assert_int_equal(json_array_size(answer_at(answer, "plan")), 1);
    assert_string_equal(answer_text(answer, "plan/0/call"), "Mid");
}

/* With the express at 2, giving way costs 5 min and saves 8. With the express at 6, it costs 9 and saves 4.
 */
static void the_plan_serves_the_conditions_by_their_weights(void **state)
{
    write_line(*state, "late");
    answer_model(*state, "line",
                 "[parameters]\nparameter,value\nlate,4\n"
                 "[scenarios]\nscenario,kind,weight,late\nusual,condition,9,0\nworks,condition,1,4\n");
    g_autoptr(json_t) answer = answer_of(*state, 0, "plan line --at run --minimize delay");
    assert_near(answer_number(answer, "before/mean"), 7.6, 1e-9);
    assert_near(answer_number(answer, "after/mean"), 5.4, 1e-9);
    g_autoptr(json_t) limited =
        answer_of(*state, 0, "plan line --at run --minimize delay --subject-to 'delay<=8.5'");
    assert_near(answer_number(limited, "after/mean"), 7.6, 1e-9);
}

/* Without its wash the first train would be out of the way, but the model sends it there. */
static void no_work_is_left_out_to_save_delay(void **state)
{
    answer_model(
        *state, "depot",
        "[elements]\nelement\nplant\n[arrivals]\nflow,label,operation,at,dirty\nf,A,decide,0,1\nf,B,decide,1,"
        "1\n"
        "[operations]\noperation,when,use,duration,next\ndecide,dirty,,,wash\ndecide,,,,\nwash,,plant,10,\n");
    g_autoptr(json_t) answer = answer_of(*state, 0, "plan depot --minimize delay");
    assert_near(answer_number(answer, "after/mean"), 9, 1e-9);
}

/* The search has got no further than the model's own plan. */
static void an_interrupted_search_keeps_its_plan(void **state)
{
    write_line(*state, "uniform(0; 1)");
    answer_model(*state, "line", "[plan]\ntrain,operation,hold\nG,run,1\n");
    IstraModel *model = istra_model_load(folder_path(*state, "line"), NULL, NULL, NULL);
    IstraWorkers *workers = istra_workers_new(2);
    IstraStudy *study;
    assert_int_equal(istra_planning_new(model, workers,
                                        &(IstraPlanning){.at = (const char *const[]){"run", NULL}}, &study,
                                        NULL),
                     ISTRA_OK);
    istra_workers_stop(workers);
    assert_false(istra_study_iterate(study));
    IstraResult *result = istra_study_result(study, NULL);
    assert_int_equal(istra_result_status(result), ISTRA_INTERRUPTED);
    assert_contains(istra_result_summary(result), "its best plan so far");
    assert_int_equal(istra_result_write_model(result, 1, folder_path(*state, "kept"), NULL), ISTRA_OK);
    assert_contains(folder_read(*state, "kept/plan.csv"), "G,run,,,,,,,,1min");
    istra_result_free(result);
    istra_study_free(study);
    istra_workers_free(workers);
    istra_model_free(model);
}

static void a_plan_that_deadlocks_is_mended(void **state)
{
    write_line(*state, "");
    answer_model(*state, "line", "[plan]\ntrain,operation,gives_way_to\nG,run,E\nE,run,G\n");
    const Finished mended = folder_run(*state, "plan line --at run --minimize delay");
    assert_int_equal(mended.status, 0);
    assert_contains(mended.err, "before: deadlock since");
    assert_contains(mended.out, "to 5 min");
}

static void what_cannot_be_planned_is_refused(void **state)
{
    write_line(*state, "");
    assert_contains(folder_run(*state, "plan line").err, "with --at");
    assert_contains(folder_run(*state, "plan line --at rnu").err, "no operation \"rnu\"");
    g_autoptr(json_t) answer = answer_of(*state, 0, "plan line --at run --budget 100");
    assert_true(answer_number(answer, "spent") <= 100);
}

static void a_program_can_plan(void **state)
{
    write_line(*state, "");
    IstraModel *model = istra_model_load(folder_path(*state, "line"), NULL, NULL, NULL);
    IstraWorkers *workers = istra_workers_new(2);
    const IstraPlanning planning = {.at = (const char *const[]){"run", NULL}};
    IstraStudy *study;
    assert_int_equal(istra_planning_new(model, workers, NULL, &study, NULL), ISTRA_FAILED);
    assert_int_equal(istra_planning_new(model, workers, &planning, &study, NULL), ISTRA_OK);
    while (istra_study_iterate(study))
        assert_true(istra_study_progress(study) <= 1);
    IstraResult *result = istra_study_result(study, NULL);
    assert_near(istra_result_find(result, 0, "delay").mean, 8, 1e-9);
    assert_near(istra_result_find(result, 1, "delay").mean, 5, 1e-9);
    istra_result_free(result);
    istra_study_free(study);
    istra_workers_free(workers);
    istra_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_slow_train_gives_way),
        folder_test(a_limit_forbids_the_hold),
        folder_test(the_short_train_leaves_the_long_track_free),
        folder_test(under_lateness_a_hold_must_pay_on_average),
        folder_test(the_goods_train_takes_the_other_route),
        folder_test(a_train_gives_way_at_one_of_its_calls),
        folder_test(the_plan_serves_the_conditions_by_their_weights),
        folder_test(no_work_is_left_out_to_save_delay),
        folder_test(an_interrupted_search_keeps_its_plan),
        folder_test(a_plan_that_deadlocks_is_mended),
        folder_test(an_express_overtakes_on_a_signalled_line),
        folder_test(a_program_can_plan),
        folder_test(what_cannot_be_planned_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
