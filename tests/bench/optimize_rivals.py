"""Black-box optimisers. Each calls `trial` on one design after another, until that raises or it gives up."""
import math
from typing import Any, Callable

from optimize_problems import Design, Problem

Trial = Callable[[Design], tuple[float, dict[str, float]]]  # the objective and the utilisations
Rival = Callable[[Problem, Trial, int], None]

UNSOUND = 1e15  # stands for the infinite objective of a design that deadlocks


def tpe(problem: Problem, trial: Trial, seed: int) -> None:
    """Optuna's tree-structured Parzen estimator with its defaults, told the start first."""
    import optuna
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.enqueue_trial({axis.name: axis.start for axis in problem.axes})
    for _ in range(120):
        asked = study.ask()
        design = tuple(asked.suggest_int(axis.name, 0, axis.top) for axis in problem.axes)
        study.tell(asked, min(trial(design)[0], UNSOUND))


def cma_es(problem: Problem, trial: Trial, seed: int) -> None:
    """CMA-ES from the start, on ranges scaled to 1 and rounded to whole steps."""
    import cmaes
    import numpy
    widths = [axis.top + 1 for axis in problem.axes]
    mean = numpy.array([(axis.start + 0.5) / width for axis, width in zip(problem.axes, widths)])
    search = cmaes.CMA(mean=mean, sigma=0.25, seed=seed)
    trial(problem.start)
    for _ in range(200):
        told: list[Any] = []
        for _ in range(search.population_size):
            point = search.ask()
            # Points beyond a bound are mirrored back, since resampling fails in many dimensions.
            design = tuple(min(math.floor(abs((x + 1) % 2 - 1) * width), width - 1)
                           for x, width in zip(point, widths))
            told.append((point, min(trial(design)[0], UNSOUND)))
        search.tell(told)


def coordinate(problem: Problem, trial: Trial, seed: int) -> None:
    """Each parameter in turn, up and then down for as long as that helps, until none moves."""
    best, before = problem.start, None
    while best != before:
        before = best
        for axis in range(len(problem.axes)):
            for direction in (1, -1):
                origin = best
                while (moved := problem.moved(best, axis, direction)) and trial(best)[0] > trial(moved)[0]:
                    best = moved
                if best != origin:
                    break


def most_utilised(problem: Problem, trial: Trial, seed: int) -> None:
    """Adds one member to the most utilised pool for which that helps, until there is none."""
    axes = {axis.name: index for index, axis in enumerate(problem.axes)}
    best, before = problem.start, None
    while best != before:
        before = best
        objective, used = trial(best)
        for pool in sorted(used, key=lambda name: -used[name]):
            moved = problem.moved(best, axes[problem.pools[pool]], 1)
            if moved and trial(moved)[0] < objective:
                best = moved
                break


RIVALS: dict[str, Rival] = {"TPE": tpe, "CMA-ES": cma_es, "coordinate": coordinate,
                            "most utilised": most_utilised}
