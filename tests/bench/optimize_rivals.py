"""Black-box optimisers. Each calls `trial` on one design after another, until that raises or it gives up."""
import math
import random
from typing import Any, Callable

from optimize_problems import Design
from optimize_simulator import Simulator, Trial

Ask = Callable[[Design], Trial]
Rival = Callable[
    [Simulator, Ask, int, int], None
]  # the last two are the seed and the designs that it may try

UNSOUND = 1e15  # is the least cost of a design that breaks a limit or deadlocks
MOST_TRIALS = {"TPE": 60}  # TPE takes far longer to choose a design than Istra takes to run it


def cost(trial: Trial) -> float:
    return UNSOUND * (1 + trial.excess) if trial.excess > 0 else trial.objective


def tpe(simulator: Simulator, ask: Ask, seed: int, trials: int) -> None:
    """Optuna's tree-structured Parzen estimator with its defaults, told the start first."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.enqueue_trial({axis.name: axis.start for axis in simulator.axes})
    for _ in range(min(trials, MOST_TRIALS["TPE"])):
        asked = study.ask()
        design = tuple(
            asked.suggest_categorical(axis.name, range(axis.top + 1))
            if axis.unordered
            else asked.suggest_int(axis.name, 0, axis.top)
            for axis in simulator.axes
        )
        study.tell(asked, cost(ask(design)))


def cma_es(simulator: Simulator, ask: Ask, seed: int, trials: int) -> None:
    """CMA-ES from the start, on ranges scaled to 1 and rounded to whole steps."""
    import cmaes
    import numpy

    axes = simulator.axes
    search = cmaes.CMA(mean=numpy.array([(a.start + 0.5) / (a.top + 1) for a in axes]), sigma=0.25, seed=seed)
    ask(simulator.start)
    for _ in range(2 * trials // search.population_size + 1):
        told: list[Any] = []
        for _ in range(search.population_size):
            point = search.ask()
            # Points beyond a bound are mirrored back, since resampling fails in many dimensions.
            shares = [x % 1 if axis.cyclic else abs((x + 1) % 2 - 1) for x, axis in zip(point, axes)]
            design = tuple(min(math.floor(x * (axis.top + 1)), axis.top) for x, axis in zip(shares, axes))
            told.append((point, cost(ask(design))))
        search.tell(told)


def coordinate(simulator: Simulator, ask: Ask, seed: int, trials: int) -> None:
    """Each parameter in turn, up and then down for as long as that helps, until none moves."""
    best, before = simulator.start, None
    while best != before:
        before = best
        for index, axis in enumerate(simulator.axes):
            for steps in range(1, axis.top + 1) if axis.unordered else (1, -1):
                while (moved := simulator.moved(best, index, steps)) and cost(ask(best)) > cost(ask(moved)):
                    best = moved


def most_utilised(simulator: Simulator, ask: Ask, seed: int, trials: int) -> None:
    """Adds one member to the most utilised pool for which that helps, until there is none."""
    best, before = simulator.start, None
    while best != before:
        before, trial = best, ask(best)
        for _, index in sorted((-used, i) for i, used in enumerate(trial.used) if used is not None):
            moved = simulator.moved(best, index, 1)
            if moved and cost(ask(moved)) < cost(trial):
                best = moved
                break


def annealing(simulator: Simulator, ask: Ask, seed: int, trials: int) -> None:
    """Moves one parameter or two at random. The temperature falls from 5% of the cost to 0.1%."""
    dice, here = random.Random(seed), simulator.start
    seen = {here}
    for _ in range(20 * trials):
        design = here
        for index in dice.sample(range(len(here)), min(len(here), dice.choice([1, 1, 2]))):
            axis = simulator.axes[index]
            reach = axis.top if axis.unordered else axis.top / 2 if axis.cyclic else axis.top / 5
            steps = dice.choice([-1, 1]) * int((1 + reach) ** dice.random())
            design = simulator.moved(design, index, steps) or design
        seen.add(design)
        now = cost(ask(here))
        temperature = 0.05 * 0.02 ** (len(seen) / trials) * abs(now) * (now < UNSOUND)
        if cost(ask(design)) - now <= temperature * dice.expovariate(1):
            here = design


RIVALS: dict[str, Rival] = {
    "annealing": annealing,
    "CMA-ES": cma_es,
    "TPE": tpe,
    "coordinate": coordinate,
    "most utilised": most_utilised,
}
