"""Models of many places that share a few operations, as an imported network does. Each of GROWING takes its
size. A change at one place must not make the jobs at the others be looked at."""
from typing import Callable

from models import Tables, clock, settings, table


def double_line(stations: int, claim_after: str = "") -> Tables:
    """Stations of three tracks, with two signalled lines between them. Every ten stations have more trains
    than they can take without a wait."""
    rows = []
    for i in range(stations):
        rows += [f"S{i} {k},track,400,{f'a{i}' if i + 1 < stations else ''},S{i},right" for k in (1, 2, 3)]
        rows += [f"a{i},switch,50,l{i}; m{i},,", f"l{i},link,3000,b{i},,right", f"m{i},link,3300,b{i},,right",
                 f"b{i},switch,50,S{i + 1} 1; S{i + 1} 2; S{i + 1} 3,,"] * (i + 1 < stations)
    return {
        "settings": settings(1440, 1, "speed,100", "acceleration,0.8", "braking,0.8"),
        "layout": table("piece,kind,length,right,groups,signal", rows),
        "calls": table("train,place,arrival,departure,dwell", (
            f"T{first}-{n},S{first + k},{clock(300 + 1.3 * n + 4 * k)},{clock(301 + 1.3 * n + 4 * k)},0.5"
            for first in range(0, stations, 10) for n in range(30) for k in range(10))),
        "operations": "operation,move,duration,earliest,claim_after,next\n"
                      f"run,next_place,,departure,{claim_after},stop\nstop,,dwell,,,run\n",
        "arrivals": "flow,operation,label,lateness,length\ntrains,run,T*,exponential(2),150\n",
    }


def joining(tracks: int) -> Tables:
    """On each track, locomotives fetch the wagons that stand there."""
    return {
        "settings": settings(2000, 1, "speed,60"),
        "layout": table("piece,kind,length,right", (
            row for i in range(tracks) for row in (f"t{i},track,300,E{i}", f"E{i},boundary,,"))),
        "operations": "operation,move,duration,next,join\nwait,,,,\ncouple,,2,leave,wait\nleave,goal,,,\n",
        "arrivals": table("flow,operation,every,from,length,goal", (
            row for i in range(tracks) for row in (f"wagons,wait,erlang(30; 4),t{i},100,",
                                                   f"locos,couple,erlang(30; 4),t{i},20,E{i}"))),
    }


def silos(count: int) -> Tables:
    """Each job names its crew and its bunker, and may interrupt. The bunkers break down."""
    return {
        "settings": settings(2000),
        "elements": table("element,kind,count", (
            row for i in range(count) for row in (f"c{i},,2", f"b{i},bunker,"))),
        "operations": "operation,use,put,duration,priority,interrupt\n"
                      "tip,crew,silo,exponential(12),rank,yes\n",
        "arrivals": table("flow,operation,every,wagons,crew,silo,rank", (
            f"trains,tip,exponential(10),5,c{i},b{i},integer(0; 2)" for i in range(count))),
        "outages": table("element,uptime,duration,effect", (
            f"b{i},exponential(50),5,pause" for i in range(count))),
    }


GROWING: list[tuple[str, Callable[[int], Tables], int]] = [
    ("stations of a crowded double line, with a choice of routes", double_line, 1000),
    ("the same with claims", lambda n: double_line(n, claim_after="2"), 1000),
    ("tracks on which trains are joined", joining, 1000),
    ("crews and bunkers that jobs name, with interrupt and outages", silos, 1000),
]
