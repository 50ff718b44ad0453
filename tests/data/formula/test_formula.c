#include "data/formula/range.h"
#include "data/random/stream.h"
#include "tests/support/glossary.h"
#include "tests/support/test.h"

#include <glib.h>

typedef struct {
    const char *text;
    double value;
} Example;

static void assert_examples(Glossary *glossary, const Example *examples)
{
    for (const Example *example = examples; example->text; example++) {
        const double value = glossary_value(glossary, example->text);
        if (!(fabs(value - example->value) < 1e-9))
            fail_msg("%s is %.12g, not %.12g", example->text, value, example->value);
    }
}

static void assert_refused(Glossary *glossary, const char *text, unsigned allowed, const char *part)
{
    const Formula formula = glossary_formula(glossary, text, allowed);
    assert_contains(glossary_said(glossary), part);
    assert_false(formula_given(&formula));
}

static void operators_bind_as_in_mathematics(void **state)
{
    assert_examples(*state, (const Example[]){{"1 + 2 * 3", 7},
                                              {"10 - 3 - 2", 5},
                                              {"12 / 3 / 2", 2},
                                              {"-2^2", -4},
                                              {"2^3^2", 512},
                                              {"2^-1", 0.5},
                                              {"10 - (n - 1)", 8},
                                              {"2 - -n", 5},
                                              {"1 < n < 4", 1},
                                              {"1 < n < 3", 0},
                                              {"0.1 + 0.2 = 0.3", 1},
                                              {"not 0 and 0", 0},
                                              {"not 1 = 2", 1},
                                              {"1 or 0 and 0", 1},
                                              {"2 and n", 1},
                                              {"min(4; n; 5)", 3},
                                              {"MAX(1, 2)", 2},
                                              {"round(2.5)", 3},
                                              {"round(-2.5)", -2},
                                              {"floor(0.3 / 0.1)", 3},
                                              {"ceil(0.1 * 3 * 10)", 3},
                                              {"abs(-n) + sqrt(16)", 7},
                                              {"if(zero; 1 / zero; 9)", 9},
                                              {"zero and 1 / zero", 0},
                                              {0}});
}

static void numbers_are_read_as_people_write_them(void **state)
{
    assert_examples(*state, (const Example[]){{"90s", 1.5},
                                              {"5 min", 5},
                                              {"2H", 120},
                                              {"1d", 1440},
                                              {"1h 30min", 90},
                                              {"1d 6:20", 1820},
                                              {"6:30:15", 390.25},
                                              {"25:10", 1510},
                                              {"06:20:00", 380},
                                              {"6:20:00 AM", 380},
                                              {"6:20\u202fpm", 1100},
                                              {"12:05 AM", 5},
                                              {"12:05 p.m.", 725},
                                              {"6pm", 1080},
                                              {"5 %", 0.05},
                                              {"1e6", 1e6},
                                              {"1,5E+03", 1500},
                                              {".5", 0.5},
                                              {"2,5", 2.5},
                                              {"0,125", 0.125},
                                              {"(1,5 + 1) * 2", 5},
                                              {"max(1,5)", 5},
                                              {"max(1,5; 1)", 1.5},
                                              {"max(1,2) + 0,5", 2.5},
                                              {"9 000", 9000},
                                              {"1\u00a0234\u00a0567,5", 1234567.5},
                                              {"9'000", 9000},
                                              {"1,000,000", 1e6},
                                              {"1,000.5", 1000.5},
                                              {"1.000,5", 1000.5},
                                              {"1.000.000", 1e6},
                                              {"1.250", 1.25},
                                              {"TRUE", 1},
                                              {"\uff11\uff14\uff10", 140},
                                              {"no", 0},
                                              {"=2*3", 6},
                                              {"\u22125", -5},
                                              {"2 \u00d7 3 \u2265 6", 1},
                                              {"600/12/25", 2},
                                              {"2000/10/5", 40},
                                              {0}});
    Glossary *glossary = *state;
    Cell cell = glossary_cell("1,250");
    cell.separator = ';';
    assert_near(formula_parse(&glossary->loader, cell, 0, 0).value, 1.25, 0);
    cell.text = "9.000";
    formula_parse(&glossary->loader, cell, 0, 0);
    assert_contains(glossary_said(glossary), "9000 or 9,000");
}

static void names_read_their_slots(void **state)
{
    Glossary *glossary = *state;
    glossary->state[2 * CREW] = 2;
    glossary->state[2 * CREW + 1] = 5;
    glossary->state[2 * YARD + 1] = INFINITY;
    glossary->state[2 * TRACK_5] = 1;
    glossary->state[2 * MODE] = 2;
    glossary->state[2 * HUMP] = 4;
    glossary->attributes[WAGONS] = 50;
    glossary->attributes[KIND] = names_intern_text(&glossary->loader, "Express");
    glossary->scope.locals[LOCAL_PLANNED] = 380;
    assert_examples(glossary, (const Example[]){{"CREW + free(crew)", 7},  {"[Track  5]", 1},
                                                {"free(track 5)", 0},      {"queue(hump)", 4},
                                                {"free(yard) > 1e15", 1},  {"60 > wagons", 1},
                                                {"50 <= wagons", 1},       {"3 < crew", 0},
                                                {"wagons / crew - n", 22}, {"planned + 10", 390},
                                                {"kind = 'express'", 1},   {"\u201cEXPRESS\u201d = kind", 1},
                                                {"kind <> \"King's\"", 1}, {"kind = ''", 0},
                                                {"mode = [rush hour]", 1}, {"mode = rush hour and crew", 1},
                                                {"'calm' <> mode", 1},     {"mode = none", 0},
                                                {"mode <> seen", 1},       {0}});
    assert_true(names_lookup(glossary->loader.names, SPACE_OPERAND, "kind")->is_text);
    assert_false(names_lookup(glossary->loader.names, SPACE_OPERAND, "wagons")->is_text);
    assert_true(names_lookup(glossary->loader.names, SPACE_OPERATION, "hump")->read);
    assert_int_equal(glossary_formula(glossary, "mode", READS_STATE | FORMULA_SOURCE).shape, SHAPE_TREE);
}

static void mistakes_name_their_cause(void **state)
{
    static const char *const cases[][2] = {
        {"crwe + 1",
         "table.csv:2: cell: no parameter, element or attribute \"crwe\" (did you mean \"Crew\"?)"},
        {"crwe + yadr", "\"yard\""},
        {"track 5 > 0", "[track 5]"},
        {"kind = express", "'express'"},
        {"mode", "named values"},
        {"mode = clam", "did you mean \"calm\""},
        {"hump > 2", "queue(hump)"},
        {"west", "boundary"},
        {"free(n)", "a parameter"},
        {"crew = 'x'", "attribute"},
        {"'a' + 1", "text"},
        {"exp(3)", "\"exponential\""},
        {"uniform(1)", "uniform(min; max)"},
        {"uniform(1,5, 2,5)", "decimal commas"},
        {"max(0,5, wagons)", "decimal commas"},
        {"min(1,000, wagons)", "thousands"},
        {"1,000", "1000 or 1.000"},
        {"(1 + 2", "\")\" is missing"},
        {"1 + 2)", "too many"},
        {"1 +", "missing"},
        {"5km", "not a unit"},
        {"1; 2", "one value"},
        {"6:5", "6:05"},
        {"6:75", "59"},
        {"13:00 pm", "at most 12"},
        {"2:30 min", "2min 30s"},
        {"1h30", "1h 30min"},
        {"1e999", "too large"},
        {"10^400", "too large"},
        {"(60)", "negative"},
        {"N/A", "empty"},
        {"$5", "\"$\""},
        {"[crew", "\"]\""},
        {"#VALUE!", "in place of a value"},
        {"#DIV/0!", "in place of a value"},
        {"Err:502", "in place of a value"},
        {"2024-06-20", "date"},
        {"1/1/1900 1:10", "date"},
        {"20.06.24", "date"},
        {"20-Jun", "date"},
        {"1 / zero", "division by zero"},
        {"sqrt(-1)", "negative"},
        {"uniform(5; n)", "min <= max"},
        {"if(crew; triangular(1; 9; 5); 0)", "mode <= max"},
        {"discrete(1; 50%; 2; 40%)", "add up"},
        {"binomial(3; 5)", "p from"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(*state, cases[i][0], READS_ANY, cases[i][1]);
    assert_refused(*state, "uniform(0; 1) < 0.5", READS_STATE_AND_JOB, "`set`");
    assert_refused(*state, "clock > 8:00", READS_STATE_AND_JOB, "`hours`");
    assert_refused(*state, "crew", 0, "parameters only");
    assert_refused(*state, "n", FORMULA_LITERAL, "numbers only");
    assert_refused(*state, "wagons", READS_STATE, "belongs to a job");
    assert_refused(*state, "running", READS_ANY, "move");
}

static void times_of_day_are_not_taken_for_numbers(void **state)
{
    for (const char *const *text =
             (const char *const[]){"6.20", "6,20", "06.25", "6-20", "0.263888889", NULL};
         *text; text++)
        assert_refused(*state, *text, FORMULA_TIME_OF_DAY, "6:2");
    assert_refused(*state, "6/20/24", FORMULA_TIME_OF_DAY, "date");
    for (const char *const *text =
             (const char *const[]){"0.5", "1.25", "7.5", "6.80", "120.20", "6.20min", "6 - 2", NULL};
         *text; text++)
        assert_int_equal(glossary_formula(*state, *text, FORMULA_TIME_OF_DAY).shape, SHAPE_CONSTANT);
}

static void faults_wait_for_the_run(void **state)
{
    Glossary *glossary = *state;
    const Formula guarded = glossary_formula(glossary, "if(crew; 1 / zero; 2)", READS_ANY);
    assert_near(formula_eval(&guarded, &glossary->scope), 2, 0);
    glossary->state[2 * CREW] = 1;
    formula_eval(&guarded, &glossary->scope);
    assert_string_equal(glossary->scope.fault, "division by zero");
}

static void long_formulas_work_and_deep_ones_are_refused(void **state)
{
    Glossary *glossary = *state;
    glossary->state[2 * CREW] = 2;
    g_autoptr(GString) text = g_string_new("0");
    for (int i = 0; i < 10000; i++)
        g_string_append(text, " + crew");
    assert_near(glossary_value(glossary, text->str), 20000, 0);
    for (const char *const *part = (const char *const[]){"(", "-", "not ", "abs(", "2^", NULL}; *part;
         part++) {
        g_string_truncate(text, 0);
        for (int i = 0; i < 20000; i++)
            g_string_append(text, *part);
        assert_refused(glossary, text->str, READS_ANY, "100 deep");
    }
    g_autofree char *endless = g_strnfill(FORMULA_LENGTH_LIMIT + 1, '1');
    assert_refused(glossary, endless, READS_ANY, "100000 characters");
}

static void constants_fold_and_draws_stay_paired(void **state)
{
    Glossary *glossary = *state;
    const Formula folded = glossary_formula(glossary, "2 * exponential(n) / 4", READS_ANY);
    assert_int_equal(folded.shape, SHAPE_EXPONENTIAL);
    assert_near(folded.value, 1.5, 0);
    assert_int_equal(glossary_formula(glossary, "zero and crew > n", READS_ANY).shape, SHAPE_CONSTANT);
    glossary->attributes[WAGONS] = 3;
    for (uint64_t key = 0; key < 50; key++) {
        glossary->scope.key = key;
        assert_near(formula_eval(&folded, &glossary->scope),
                    glossary_value(glossary, "exponential(wagons) / 2"), 1e-12);
        assert_near(glossary_value(glossary, "normal(n; 1) + 1"),
                    glossary_value(glossary, "normal(wagons + 1; 1)"), 1e-12);
        assert_near(glossary_value(glossary, "discrete(1; 0.2; 2; 0; n; 0.8)"),
                    glossary_value(glossary, "discrete(1; 0.2; 2; 0; wagons; 0.8)"), 0);
        assert_near(glossary_value(glossary, "uniform(0; zero) + exponential(1)"),
                    glossary_value(glossary, "0 * uniform(0; n) + exponential(1)"), 0);
        assert_true(glossary_value(glossary, "uniform(0; 1) - uniform(0; 1)") != 0);
    }
    const Formula mixed = glossary_formula(
        glossary, "discrete(uniform(0; 8); 25%; wagons; 75%) + empirical(observed)", READS_ANY);
    assert_near(formula_mean(&mixed, &glossary->scope), 1 + 2.25 + 3, 1e-12);
}

static void terms_and_job_parts_split_a_condition(void **state)
{
    Glossary *glossary = *state;
    Arena *arena = glossary->loader.arena;
    const Formula when = glossary_formula(
        glossary, "wagons > 5 and (crew or free(crew) > n) and yard >= 2 * wagons and 9 / kind",
        READS_STATE_AND_JOB);
    assert_int_equal(when.body->change_id_count, 2);
    Formula *parts;
    assert_int_equal(formula_terms(arena, &when, &parts), 4);
    assert_int_equal(parts[0].reads, READS_ATTRIBUTE);
    assert_int_equal(parts[1].body->change_id_count, 1);
    assert_int_equal(parts[2].body->change_ids[0], YARD);
    assert_int_equal(formula_job_parts(arena, &when, true, &parts), 2);
    glossary->attributes[WAGONS] = 7;
    assert_true(formula_eval(&parts[0], &glossary->scope) < 0);
    assert_null(glossary->scope.fault);
    glossary->attributes[KIND] = 2;
    assert_near(formula_eval(&parts[0], &glossary->scope), 1, 0);
    assert_near(formula_eval(&parts[1], &glossary->scope), 14, 0);
    assert_true(formula_reads_parameter(&when));
}

static void write_random_formula(GString *text, GRand *random, int depth)
{
    static const char *const leaves[] = {"crew",           "wagons",       "n", "zero", "2", "0.5",
                                         "uniform(-1; 2)", "integer(0; 2)"};
    static const char *const shapes[] = {
        "(@ + @ - @)", "(@ * @ / @)", "(@ < @ <= @)", "(@ = @)",     "(@ <> @)",  "(@ and @)",
        "(@ or @)",    "(not @)",     "(-@)",         "if(@; @; @)", "min(@; @)", "max(@; @)",
        "abs(@)",      "floor(@)",    "round(@)",     "sqrt(@)",     "(@)^2",     "discrete(@; 0.5; @; 0.5)"};
    const bool leaf = depth == 0 || g_rand_int_range(random, 0, 4) == 0;
    const char *shape = leaf ? leaves[g_rand_int(random) % G_N_ELEMENTS(leaves)]
                             : shapes[g_rand_int(random) % G_N_ELEMENTS(shapes)];
    for (; *shape; shape++) {
        if (*shape == '@')
            write_random_formula(text, random, depth - 1);
        else
            g_string_append_c(text, *shape);
    }
}

/* A parameter is folded and an attribute is not, so swapping one for the other tests the folding. */
static void folding_and_ranges_agree_with_evaluation(void **state)
{
    Glossary *glossary = *state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const Range states[] = {{0, 4}}, attributes[] = {{-3, 3}, {3, 3}};
    glossary->attributes[KIND] = 3;
    int compared = 0;
    for (uint64_t i = 0; i < 3000; i++) {
        g_autoptr(GString) text = g_string_new(" ");
        write_random_formula(text, random, 3);
        const Formula folded =
            glossary_formula(glossary, arena_text(glossary->loader.arena, text->str), READS_ANY);
        g_string_replace(text, " n", " kind", 0);
        g_string_replace(text, "kindot", "not", 0);
        g_string_replace(text, "(n;", "(kind;", 0);
        const Formula unfolded =
            glossary_formula(glossary, arena_text(glossary->loader.arena, text->str), READS_ANY);
        glossary->state[2 * CREW] = g_rand_int_range(random, 0, 5);
        glossary->attributes[WAGONS] = g_rand_int_range(random, -3, 4);
        Scope scope = {glossary->state, glossary->attributes, .key = stream_key(0, i)};
        const double value = formula_eval(&folded, &scope), again = formula_eval(&unfolded, &scope);
        if (*glossary_said(glossary) || scope.fault)
            continue;
        assert_near(value, again, 0);
        const Range range = formula_range(&folded, &(RangeScope){.state = states, .attributes = attributes});
        if (!(range.low <= value && value <= range.high))
            fail_msg("%s is %g, outside %g to %g", text->str, value, range.low, range.high);
        compared++;
    }
    assert_true(compared > 2000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GLOSSARY_TEST(operators_bind_as_in_mathematics),
        GLOSSARY_TEST(numbers_are_read_as_people_write_them),
        GLOSSARY_TEST(names_read_their_slots),
        GLOSSARY_TEST(mistakes_name_their_cause),
        GLOSSARY_TEST(times_of_day_are_not_taken_for_numbers),
        GLOSSARY_TEST(faults_wait_for_the_run),
        GLOSSARY_TEST(long_formulas_work_and_deep_ones_are_refused),
        GLOSSARY_TEST(constants_fold_and_draws_stay_paired),
        GLOSSARY_TEST(terms_and_job_parts_split_a_condition),
        GLOSSARY_TEST(folding_and_ranges_agree_with_evaluation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
