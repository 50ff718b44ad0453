/* Parameters with choices, in every place that takes a name and in every command. */
#include "tests/support/answer.h"
#include "tests/support/random_model.h"

/* Each hour a local train takes P1 from 0 to 20, and a freight train takes P2 from 0 to 10. The express comes
 * at 5, so in a day it waits 24 × 15 min at P1, 24 × 5 min at P2, and not at all at `P 3`. */
static void write_station(Folder *folder, const char *operations)
{
    g_autofree char *tables = g_strconcat(
        "[settings]\nsetting,value\nwarmup,0\nreplications,2\n"
        "[parameters]\nparameter,value,choices\nplatform,P1,P1; P2; P 3\n"
        "[elements]\nelement\nP1\nP2\nP 3\n"
        "[arrivals]\nflow,operation,at,every,track\n"
        "local,slow,0,1h,\nfreight,pass,0,1h,\nexpress,stop,5,1h,platform\n"
        "[operations]\noperation,when,use,duration,next,delay_cost\nslow,,P1,20,,\npass,,P2,10,,\n",
        operations, NULL);
    answer_model(folder, "station", tables);
}

static void stands_wherever_a_name_does(void **state)
{
    static const char *const WAYS[] = {
        "stop,,platform,3,,60\n",
        "stop,,platform(1) for 2,3,,60\n",
        "stop,platform = P1,P1,3,,60\nstop,'p2' = platform,P2,3,,\nstop,platform = 'P 3',P 3,3,,\n",
        "stop,track = 'P1',P1,3,,60\nstop,track = 'P2',P2,3,,\nstop,track = 'P 3',P 3,3,,\n",
        "stop,track = platform,platform,3,,60\n",
        "stop,free(platform),,3,,60\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(WAYS); i++) {
        write_station(*state, WAYS[i]);
        const char *rows = folder_run(*state, "sweep station --vary platform --format csv").out;
        assert_contains(rows, "\nP1,model,,,delay,360,");
        assert_contains(rows, "\nP2,model,,,delay,120,");
        assert_contains(rows, "\nP 3,model,,,delay,0,");
    }
}

static void chooses_an_operation_or_an_element_with_a_number_for_its_name(void **state)
{
    answer_model(*state, "ways",
                 "[parameters]\nparameter,value,choices\nway,,short; long\ntrack,1,1; 2\n"
                 "[elements]\nelement,count\n1,1\n2,2\n"
                 "[arrivals]\nflow,operation,count\ntrains,enter,2\n"
                 "[operations]\noperation,use,duration,next\nenter,,0,way\nshort,track,4,\nlong,track,9,\n");
    const char *rows = folder_run(*state, "sweep ways --vary way --vary track --format csv").out;
    assert_contains(rows, "\nshort,1,model,,,delay,4,");
    assert_contains(rows, "\nlong,1,model,,,delay,9,");
    assert_contains(rows, "\nlong,2,model,,,delay,0,");
}

static void is_named_in_every_answer(void **state)
{
    write_station(*state, "stop,,platform,3,,60\n");
    g_autoptr(json_t) run = answer_of(*state, 0, "run station --set platform=p2");
    assert_string_equal(answer_text(run, "parameters/platform"), "P2");
    g_autoptr(json_t) best = answer_of(*state, 0, "optimize station");
    assert_string_equal(answer_text(best, "parameters/platform"), "P 3");
    assert_string_equal(answer_text(best, "sensitivity/0/up/value"), "P2");
    assert_near(answer_number(best, "sensitivity/0/up/difference"), 120, 1e-9);
    assert_int_equal(json_array_size(answer_at(best, "notes")), 0);
    const char *written = answer_text(best, "best");
    assert_contains(folder_run(*state, "run %s --format csv", written).out, "\nmodel,,,delay,0,");
    assert_contains(folder_run(*state, "compare station %s", written).out, "platform P1 → P 3");
    assert_int_equal(folder_run(*state, "sweep station --vary 'platform=P2;P 3'").status, 0);
    assert_int_equal(folder_run(*state, "report").status, 0);
}

static void names_the_choices_when_another_is_given(void **state)
{
    write_station(*state, "stop,,platform,3,,60\n");
    assert_contains(folder_run(*state, "run station --set platform=P9").err, "which are: P1; P2; P 3");
    assert_contains(folder_run(*state, "sweep station --vary platform=P9").err, "which are: P1; P2; P 3");
    answer_model(*state, "station", "[parameters]\nparameter,value,choices\nplatform,P1,P1; P7\n");
    assert_contains(folder_run(*state, "check station").err, "parameters.csv:2: choices: no element \"P7\"");
    answer_model(*state, "station", "[parameters]\nparameter,value,choices\nplatform,P1,P1; p1\n");
    assert_contains(folder_run(*state, "check station").err, "listed twice");
    write_station(*state, "stop,platform = P9,P1,3,,60\n");
    assert_contains(folder_run(*state, "check station").err, "which are: P1; P2; P 3");
}

static void is_set_by_scenarios_and_components_and_tried_as_a_remedy(void **state)
{
    write_station(*state, "stop,,platform,3,,60\n");
    g_autoptr(json_t) run = answer_of(*state, 0, "run station --remedies 5");
    assert_contains(folder_run(*state, "run station --remedies 5").out, "platform P1 → P2");
    assert_string_equal(answer_text(run, "remedies/1/set/platform"), "P 3");
    assert_near(answer_number(run, "remedies/2/saving"), 240, 1e-9);

    answer_model(*state, "top",
                 "[components]\ncomponent,folder,set\neast,../station,platform = P2\n"
                 "[settings]\nsetting,value\nwarmup,0\nreplications,2\n");
    assert_contains(folder_run(*state, "run top --format csv").out, "\nmodel,,,delay,120,");
    g_autoptr(json_t) best = answer_of(*state, 0, "optimize top");
    assert_contains(folder_run(*state, "run %s --format csv", answer_text(best, "best")).out,
                    "\nmodel,,,delay,0,");
    answer_model(*state, "top",
                 "[components]\ncomponent,folder,set\neast,../station,platform = both\n"
                 "west,../station,platform = both\n[parameters]\nparameter,choices\nboth,P2; P1\n");
    const char *rows = folder_run(*state, "sweep top --vary both --format csv").out;
    assert_contains(rows, "\nP1,model,,,delay,720,");
    assert_contains(rows, "\nP2,model,,,delay,240,");

    answer_model(*state, "station", "[scenarios]\nscenario,platform\nas it is,\nsecond,p2\n");
    assert_contains(folder_run(*state, "scenarios station").out,
                    "\"second\" is the cheapest option that holds. Its objective is 120 a day.");
}

static void is_a_decision_or_a_word(void **state)
{
    /* The first train has worked for 5 of its 20 min when the line closes for 10, and the second comes at 16
     * for 2 min. In the mode `slow` a job takes 10 min, and in `fast` 2. The mode changes after the first of
     * two jobs. */
    answer_model(
        *state, "words",
        "[parameters]\nparameter,choices\nhow,finish; pause\nrude,no; yes\nfirst,slow; fast\nlater,fast; "
        "slow\n"
        "[elements]\nelement,kind,values,initial\nline,,,\nmode,multi,slow; fast,first\n"
        "[situations]\ncontrol,after,decision\nmode,job,later\n"
        "[outages]\nelement,at,duration,effect\nline,5,10,how\n"
        "[arrivals]\nflow,operation,at,every,count\nt,go,0,,\nu,rush,16,,\nv,job,6:00,12h,2\n"
        "[operations]\noperation,when,use,duration,priority,interrupt\ngo,,line,20,0,\nrush,,line,2,1,rude\n"
        "job,mode = slow,,10,,\njob,mode = fast,,2,,\n");
    const char *rows = folder_run(*state, "sweep words --vary how --vary rude --format csv").out;
    assert_contains(rows, "\nfinish,0,flow,t,,time_mean,20,");
    assert_contains(rows, "\npause,0,flow,t,,time_mean,30,");
    assert_contains(rows, "\npause,1,flow,t,,time_mean,32,");
    rows = folder_run(*state, "sweep words --vary first --vary later --format csv").out;
    assert_contains(rows, "\nslow,slow,flow,v,,time_mean,10,");
    assert_contains(rows, "\nslow,fast,flow,v,,time_mean,6,");
    assert_contains(rows, "\nfast,fast,flow,v,,time_mean,2,");
}

static void is_the_target_of_a_move_or_the_platform_of_a_call(void **state)
{
    /* At 60 km/h the link takes 1 min, and the two tracks 0.2 and 1.2. */
    answer_model(
        *state, "line",
        "[parameters]\nparameter,choices\nnumber,1; 2\ntrack,B 1; B 2\n"
        "[layout]\npiece,kind,length,right,groups,speed\nA,boundary,,ab,,\nab,link,1000,B 1; B 2,,60\n"
        "B 1,track,200,,B,60\nB 2,track,1200,,B,60\n"
        "[calls]\ntrain,place,departure,platform\nR,A,6:00,\nR,B,6:01,number\nS,A,7:00,\nS,B,7:01,track\n"
        "[arrivals]\nflow,operation,label,at,from\nr,run,R,,\ns,run,S,,\nt,go,,8:00,A\n"
        "[operations]\noperation,move,next\nrun,next_place,run\ngo,track,\n");
    const char *rows = folder_run(*state, "sweep line --vary number --vary track --format csv").out;
    assert_contains(rows, "\n1,B 2,flow,r,,time_mean,1.2,");
    assert_contains(rows, "\n2,B 1,flow,r,,time_mean,2.2,");
    assert_contains(rows, "\n1,B 2,flow,s,,time_mean,2.2,");
    assert_contains(rows, "\n1,B 2,flow,t,,time_mean,2.2,");
    assert_contains(rows, "\n2,B 1,flow,t,,time_mean,1.2,");
    answer_model(*state, "line", "[parameters]\nparameter,choices\nnumber,1; 3\ntrack,B 1; B 2\n");
    assert_contains(folder_run(*state, "check line").err, "no track \"3\"");
}

/* One name of a random model's operations is left to a parameter. */
static void check_choice(Arena *arena, uint32_t seed)
{
    static const char *const NAMES[][2] = {
        {"crew", "loco"}, {"loco", "crew"}, {"b1", "b2"}, {"siding", "tracks"}};
    const char *const *names = NAMES[seed % G_N_ELEMENTS(NAMES)];
    Tables tables = random_model(arena, seed);
    if (tables.calls)
        return;
    g_autoptr(Simulation) written = simulation_finish(simulation_begin(tables));
    g_autoptr(GRegex) word = g_regex_new(arena_printf(arena, "\\b%s\\b", names[0]), 0, 0, NULL);
    g_autofree char *operations = g_regex_replace_literal(word, tables.operations, -1, 0, "pick", 0, NULL);
    tables.operations = operations;
    tables.parameters = arena_printf(arena, "parameter,choices\npick,%s; %s\n", names[0], names[1]);
    g_autoptr(Simulation) chosen = simulation_finish(simulation_begin(tables));
    g_autofree char *difference =
        outcomes_differ(written->model, &written->outcome, chosen->model, &chosen->outcome, 1e-9);
    if (difference)
        simulation_fail(chosen, difference);
}

static void a_choice_gives_the_figures_of_the_name_itself(void **state)
{
    (void)state;
    for_each_seed(100, check_choice);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(stands_wherever_a_name_does),
        folder_test(chooses_an_operation_or_an_element_with_a_number_for_its_name),
        folder_test(is_named_in_every_answer),
        folder_test(names_the_choices_when_another_is_given),
        folder_test(is_set_by_scenarios_and_components_and_tried_as_a_remedy),
        folder_test(is_a_decision_or_a_word),
        folder_test(is_the_target_of_a_move_or_the_platform_of_a_call),
        cmocka_unit_test(a_choice_gives_the_figures_of_the_name_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
