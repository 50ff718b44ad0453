"""The benchmark's models as SimPy's users write them. Each prints the mean time that a job spends in it.

    peer_simpy.py line N c rho customers
    peer_simpy.py yard trains
"""
import random
import sys
from typing import Any, Callable, Generator

import simpy

Process = Generator[Any, Any, None]


def feed(env: Any, mean: float, job: Callable[[], Process]) -> Process:
    while True:
        yield env.timeout(random.expovariate(1 / mean))
        env.process(job())


def line(length: int, servers: int, rho: float, customers: int) -> list[float]:
    env, times = simpy.Environment(), list[float]()
    stations = [simpy.Resource(env, servers) for _ in range(length)]
    enough = env.event()

    def customer() -> Process:
        born = env.now
        for station in stations:
            with station.request() as request:
                yield request
                yield env.timeout(random.expovariate(1 / (rho * servers)))
        times.append(env.now - born)
        if len(times) == customers:
            enough.succeed()

    env.process(feed(env, 1, customer))
    env.run(enough)
    return times


def yard(trains: int) -> list[float]:
    """The same as models.yard."""
    env, times = simpy.Environment(), list[float]()
    tracks, crews = simpy.Resource(env, 5), simpy.Resource(env, 2)
    locos, bowl = simpy.PriorityResource(env, 2), simpy.Container(env)
    enough = env.event()

    def shunt(priority: int, shortest: float, longest: float) -> Process:
        with locos.request(-priority) as request:
            yield request
            yield env.timeout(random.uniform(shortest, longest))

    def train() -> Process:
        born, wagons, urgent = env.now, random.randint(40, 60), random.random() < 0.2
        with tracks.request() as track:
            yield track
            with crews.request() as crew:
                yield crew
                yield env.timeout(random.triangular(20, 50, 30))
            yield from shunt(2 * urgent, 15, 25)
            yield bowl.put(wagons)
        times.append(env.now - born)
        if len(times) == trains:
            enough.succeed()

    def former() -> Process:
        while True:
            yield bowl.get(50)
            env.process(shunt(1, 20, 30))

    env.process(feed(env, 30, train))
    env.process(former())
    env.run(enough)
    return times


def main(kind: str, *sizes: str) -> None:
    random.seed(1)
    if kind == "yard":
        times = yard(int(sizes[0]))
    else:
        times = line(int(sizes[0]), int(sizes[1]), float(sizes[2]), int(sizes[3]))
    print(f"{sum(times) / len(times):.6f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
