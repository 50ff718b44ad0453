"""Measures `istra optimize` against the best known designs and five other optimisers.

    optimize.py BUILD_FOLDER WORK_FOLDER [--searches N] [--only NAME]... [--rival NAME]... [--no-rivals]

Work is counted in replications of full length, so it does not depend on the machine.
"""
import argparse
import contextlib
import itertools
import math
import resource
import statistics
from pathlib import Path
from typing import Sequence

from optimize_problems import Design, line, problems
from optimize_rivals import MOST_TRIALS, RIVALS, cost
from optimize_simulator import Simulator, Trial, open_cache

Course = list[tuple[float, Design]]  # the work spent, and the design held to be best from then on
Entries = list[tuple[str, float, list[Course]]]  # a rival, its allowance, and its searches

MARK = 0.01
SIZES = (0.25, 1, 4, 16)  # replications a design; each rival gets whichever suits it best
LEAD = 10  # a rival may spend this many times what Istra needs, unless that is more than Istra spends in all
ALLOWANCES = (3, 10, 30, 100, 300, 1000, 3000)  # so that rivals also get short searches
MOST_DESIGNS = 1000  # that a rival tries in one search
SCREENING, SCREENING_MARGIN = 10, 0.05  # so few replications rule out a design that is so far off


class Finished(Exception):
    pass


def excess(simulator: Simulator, design: Design, best: Design, *replications: int) -> float:
    least = simulator.score(best, *replications)
    return (simulator.score(design, *replications) - least) / abs(least)


def needed(simulator: Simulator, course: Course, best: Design) -> float:
    """The work until the design is within the mark of the best, and stays there."""
    work = math.inf
    for spent, design in reversed(course):
        if (
            excess(simulator, design, best, SCREENING) > SCREENING_MARGIN
            or excess(simulator, design, best) > MARK
        ):
            break
        work = spent
    return work


def best_of(simulator: Simulator, best: Design, others: Sequence[Design]) -> Design:
    near = [design for design in others if excess(simulator, design, best, SCREENING) <= SCREENING_MARGIN]
    return min([best, *near], key=simulator.score)


def rival_course(simulator: Simulator, rival: str, seed: int, size: float, allowed: float) -> Course:
    """Until it gives up or has spent what is allowed. A design that is asked for again costs nothing."""
    allowed = min(allowed, MOST_TRIALS.get(rival, math.inf) * size)

    def search() -> Course:
        course: Course = []
        seen: dict[Design, Trial] = {}
        spent = 0.0

        def ask(design: Design) -> Trial:
            nonlocal spent
            if design not in seen:
                if spent >= allowed:
                    raise Finished
                seen[design] = simulator.run(design, seed, size)
                spent += seen[design].work
                if not course or cost(seen[design]) < cost(seen[course[-1][1]]):
                    course.append((spent, design))
            return seen[design]

        with contextlib.suppress(Finished):
            RIVALS[rival](
                simulator, ask, seed, math.ceil(allowed / simulator.run(simulator.start, seed, size).work)
            )
        return course

    return [
        (spent, tuple(design)) for spent, design in simulator.remembered([rival, seed, size, allowed], search)
    ]


def work_cell(work: float) -> str:
    return "not reached" if math.isinf(work) else f"{work:.1f}" if work < 10 else f"{work:.0f}"


def contest(simulator: Simulator, seeds: range, rivals: Sequence[str], best: Design, most: float) -> Entries:
    """The allowance grows until a rival comes within the mark in most searches, or up to `most`."""
    entries: Entries = []
    for allowed in ALLOWANCES:
        reached = False
        for rival, size in itertools.product(rivals, SIZES):
            if not 2 * size <= allowed <= MOST_DESIGNS * size:
                continue
            courses: list[Course] = []
            misses = 0
            for seed in seeds:
                if 2 * misses < len(seeds):
                    courses.append(rival_course(simulator, rival, seed, size, allowed))
                    misses += math.isinf(needed(simulator, courses[-1][-1:], best))
            entries.append((rival, allowed, courses))
            reached |= 2 * misses < len(seeds)
        if reached or allowed >= most:
            break
    return entries


def measure(simulator: Simulator, seeds: range, rivals: Sequence[str]) -> list[str]:
    results = [simulator.optimize(f"--seed={seed}") for seed in seeds]
    answers = [simulator.design_of(result["parameters"]) for result in results]
    own = [
        [
            (0.0, simulator.start),
            *((step["replications"], simulator.design_of(step["parameters"])) for step in result["steps"]),
        ]
        for result in results
    ]
    known = simulator.problem.best
    best = best_of(simulator, simulator.design_of(known) if known else answers[0], answers)

    def median_needed(courses: Sequence[Course]) -> float:
        left_out = [math.inf] * (len(seeds) - len(courses))
        return statistics.median([*(needed(simulator, course, best) for course in courses), *left_out])

    spent = statistics.median(result["replications"] for result in results)
    # If a rival finds a better design, the mark moves, and the contest is held again.
    mark = None
    while best != mark:
        mark = best
        theirs = contest(simulator, seeds, rivals, best, min(LEAD * median_needed(own), spent))
        best = best_of(simulator, best, [course[-1][1] for *_, courses in theirs for course in courses])
    excesses = [excess(simulator, design, best) for design in answers]
    row = [
        f"{statistics.median(excesses):.1%} / {max(excesses):.1%}",
        work_cell(median_needed(own)),
        work_cell(spent),
    ]
    if not theirs:
        return [*row, ""]
    work, rival = min((median_needed(courses), rival) for rival, _, courses in theirs)
    if math.isfinite(work):
        return [*row, f"{work_cell(work)} ({rival})"]
    off, rival = min(
        (statistics.median(excess(simulator, course[-1][1], best, SCREENING) for course in courses), rival)
        for rival, _, courses in theirs
    )
    return [*row, f"over {theirs[-1][1]:.0f} ({rival} ends {off:.0%} off)"]


def processor_seconds(simulator: Simulator) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    simulator.search()
    spent = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    simulator.close()
    return spent


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--searches", type=int, default=3)
    parser.add_argument(
        "--only", action="append", help="a part of a problem's name or of its group's, or 'growth'"
    )
    parser.add_argument("--no-rivals", action="store_true")
    parser.add_argument("--rival", action="append", choices=list(RIVALS), help="default: all")
    options = parser.parse_args()
    rivals = [] if options.no_rivals else options.rival or list(RIVALS)
    options.work.mkdir(parents=True, exist_ok=True)
    cache = open_cache(options.work / "cache.sqlite")

    def is_wanted(*names: str) -> bool:
        return not options.only or any(part in name for part in options.only for name in names)

    for group, members in problems(options.work).items():
        print(f"\n{group}\n")
        print_row("problem", "excess, median / worst", "work to 1%", "work in all", "best rival's work to 1%")
        print_row(*["---"] * 5)
        for problem in members:
            if is_wanted(problem.name, group):
                simulator = Simulator(options.build, problem, cache)
                print_row(problem.name, *measure(simulator, range(1, options.searches + 1), rivals))
                simulator.close()
    if is_wanted("growth"):
        few, many = (
            processor_seconds(Simulator(options.build, line(options.work, n), cache)) for n in (30, 300)
        )
        print(f"\nGrowth: 300 pools take {many:.1f} s, which is {many / few:.1f} times as long as 30.")


if __name__ == "__main__":
    main()
