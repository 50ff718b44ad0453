"""The models that the speed benchmark times, as tables of text. Each of GROWING takes its size."""
from datetime import datetime, timedelta
from typing import Callable, Iterable

Tables = dict[str, str]


def table(header: str, rows: Iterable[str]) -> str:
    return "\n".join([header, *rows]) + "\n"


def settings(horizon: float, replications: int = 1, *more: str) -> str:
    return table("setting,value", [f"horizon,{horizon}", "warmup,0", f"replications,{replications}", *more])


def line(length: int, servers: int, rho: float, horizon: float) -> Tables:
    """The model of hand_loop.c."""
    return {
        "settings": settings(horizon),
        "elements": table("element,count", (f"s{i},{servers}" for i in range(length))),
        "operations": table("operation,use,duration,next", (
            f"o{i},s{i},exponential({rho * servers:g}),{f'o{i + 1}' if i + 1 < length else ''}"
            for i in range(length))),
        "arrivals": "flow,operation,every\njobs,o0,exponential(1)\n",
    }


def yard(horizon: float) -> Tables:
    """Held tracks, a bunker and priorities: the model of peer_simpy.yard."""
    return {
        "settings": settings(horizon),
        "elements": "element,kind,count\ntrack,,5\ncrew,,2\nloco,,2\nbowl,bunker,\n",
        "operations": table("operation,hold,use,take,put,duration,priority,next", [
            "enter,track,,,,,,inspect", "inspect,,crew,,,triangular(20; 30; 50),,hump",
            "hump,,loco,,bowl,uniform(15; 25),2 * urgent,", "form,,,bowl(50),,,,pull",
            "pull,,loco,,,uniform(20; 30),1,"]),
        "arrivals": table("flow,operation,every,when,wagons,urgent", [
            "jobs,enter,exponential(30),,integer(40; 60),binomial(1; 0.2)", "formed,form,,bowl >= 50,,"]),
    }


def overload(jobs: int) -> Tables:
    return {
        "settings": settings(2 * jobs),
        "elements": "element,count\ncrew,5\n",
        "operations": "operation,use,priority,duration\nwork,crew(gang),rank,exponential(3.3)\n",
        "arrivals": "flow,operation,every,gang,rank\njobs,work,exponential(1),integer(1; 5),uniform(0; 1)\n",
    }


def overloaded_bunker(jobs: int) -> Tables:
    return {
        "settings": settings(2 * jobs),
        "elements": "element,kind,unit\npile,bunker,tonnes\n",
        "operations": "operation,take,put,priority\nload,pile(lot),,rank\ntip,,pile,\n",
        "arrivals": table("flow,operation,every,lot,rank,tonnes", [
            "ships,load,exponential(1),integer(1; 20000),uniform(0; 1),", "trains,tip,10,,,40000"]),
    }


def shared_pool(operations: int) -> Tables:
    return {
        "settings": settings(300 * operations),
        "elements": "element,count\ncrew,10\n",
        "operations": table("operation,use,duration", (
            f"o{i},crew,exponential(10.1)" for i in range(operations))),
        "arrivals": table("flow,operation,every", (
            f"jobs,o{i},exponential({operations})" for i in range(operations))),
    }


def one_tick(jobs: int) -> Tables:
    return {
        "settings": settings(jobs),
        "elements": "element,count\ncrew,3\n",
        "operations": "operation,use,duration\nwork,crew,exponential(2)\n",
        "arrivals": f"flow,operation,count\njobs,work,{jobs}\n",
    }


def timetable(rows: int) -> Tables:
    return {
        "settings": settings(3 * rows + 60, 10),
        "elements": "element,count\nplatform,4\n",
        "operations": "operation,use,duration,due\ncall,platform,uniform(4; 9),planned + 3\n",
        "arrivals": table("flow,operation,at,lateness,label", (
            f"trains,call,{i // 20}:{3 * i % 60:02},exponential(1),T{i}" for i in range(rows))),
    }


def elements(count: int) -> Tables:
    return {
        "settings": settings(300),
        "elements": table("element", (f"e{i}" for i in range(count))),
        "operations": table("operation,use,duration", (f"o{i},e{i},exponential(0.7)" for i in range(count))),
        "arrivals": table("flow,operation,every", (f"jobs,o{i},exponential(1)" for i in range(count))),
    }


def layout(pieces: int) -> Tables:
    """Stations of four tracks one after another, ten pieces to each."""
    count, rows = pieces // 10, ["west,boundary,,l0,", "east,boundary,,,"]
    for i in range(count):
        onward = f"l{i + 1}" if i + 1 < count else "east"
        rows += [f"l{i},link,900,a{i},", f"a{i},switch,40,t{i}_0; t{i}_1; b{i},",
                 f"b{i},switch,40,t{i}_2; t{i}_3,", f"c{i},switch,40,d{i},", f"d{i},switch,40,m{i},",
                 f"m{i},link,300,{onward},"]
        rows += [f"t{i}_{k},track,800,{'dc'[k // 2]}{i},s{i}" for k in range(4)]
    return {
        "settings": settings(20000, 1, "speed,60"),
        "layout": table("piece,kind,length,right,groups", rows),
        "operations": table("operation,move,duration,next", [
            *(f"run{i},s{i},running + exponential(1),run{i + 1}" for i in range(count)),
            f"run{count},east,,"]),
        "arrivals": "flow,operation,every,from,length\ntrains,run0,exponential(6),west,integer(200; 750)\n",
    }


def controls(count: int) -> Tables:
    each = range(count)
    return {
        "settings": settings(1500),
        "elements": table("element,kind,count,values", [
            row for i in each for row in (f"p{i},,3,", f"mode{i},multi,,calm; rush")]),
        "information": table("element,source,delay,loss", (f"seen{i},p{i},exponential(2),5%" for i in each)),
        "situations": table("control,situation,when,decision,delay", [
            row for i in each for row in (f"mode{i},busy,seen{i} >= 2,rush,1", f"mode{i},quiet,,calm,1")]),
        "operations": table("operation,use,duration", (
            f"o{i},p{i},exponential(if(mode{i} = rush; 3; 5))" for i in each)),
        "arrivals": table("flow,operation,every", (f"jobs,o{i},exponential(2)" for i in each)),
    }


def shared_tracks(vehicles: int) -> Tables:
    """Vehicles of all lengths come together to a ladder of 40 shared tracks, which holds about 1,700."""
    rows = ["west,boundary,,s0,,", "east,boundary,,,,"]
    for i in range(40):
        ladder, onward = (f"; s{i + 1}", f"z{i + 1}") if i < 39 else ("", "east")
        rows += [f"s{i},switch,20,t{i}{ladder},,", f"t{i},track,800,z{i},depot,yes",
                 f"z{i},switch,20,{onward},,"]
    return {
        "settings": settings(43200),
        "layout": table("piece,kind,length,right,groups,shared", rows),
        "operations": "operation,move,duration,next\nenter,depot,10s,stay\nstay,,exponential(10h),leave\n"
                      "leave,east,10s,\n",
        "arrivals": f"flow,operation,count,from,length\nvehicles,enter,{vehicles},west,uniform(12; 25)\n",
    }


def state_and_job(jobs: int, when: str = "", priority: str = "") -> Tables:
    """Jobs that all differ go round and round, under a rule that reads them and the state."""
    return {
        "settings": settings(43200),
        "elements": "element,kind,count\ncrew,,5\nloco,,3\ndone,bunker,\n",
        "operations": table("operation,when,priority,duration,use,gain,put,next", [
            f"work,{when},{priority},exponential(5),crew,wagons(1),done,haul",
            "haul,,,exponential(2),loco,,,work"]),
        "arrivals": f"flow,operation,count,u\njobs,work,{jobs},uniform(0; 3)\n",
    }


def claiming_operations(operations: int) -> Tables:
    """Every operation claims, and all share one pool."""
    return {
        "settings": settings(300 * operations),
        "elements": "element,count\ncrew,10\n",
        "operations": table("operation,use,duration,claim_after", (
            f"o{i},crew({1 + i % 3}),exponential(5.5),20" for i in range(operations))),
        "arrivals": table("flow,operation,every", (
            f"jobs,o{i},exponential({operations})" for i in range(operations))),
    }


def claimed_pools(pools: int) -> Tables:
    return {
        "settings": settings(2000),
        "elements": table("element,count", (f"c{i},3" for i in range(pools))),
        "operations": table("operation,use,duration,claim_after", (
            f"o{i},c{i}(gang),exponential(1.1),2" for i in range(pools))),
        "arrivals": table("flow,operation,every,gang", (
            f"jobs,o{i},exponential(1),integer(1; 3)" for i in range(pools))),
    }


def roster(members: int) -> Tables:
    """Each member of the group has its own eight hours."""
    return {
        "settings": settings(14400),
        "elements": table("element,groups,hours", (
            f"m{i},staff,{i % 24}:{7 * i % 60:02}-{(i + 8) % 24}:{7 * i % 60:02}" for i in range(members))),
        "operations": "operation,use,duration\nwork,staff,exponential(60)\n",
        "arrivals": f"flow,operation,every\njobs,work,exponential({190 / members:g})\n",
    }


def single_line(stations: int) -> Tables:
    """A day of trains both ways on a single line, where every third station has a loop."""
    rows, last = ["west,boundary,,l0,", "east,boundary,,,"], stations - 1
    for i in range(stations):
        tracks = [f"t{i}_{k}" for k in range(2 if i % 3 == 2 else 1)]
        rows += [f"l{i},link,3333,a{i},", f"a{i},switch,50,{'; '.join(tracks)},",
                 f"b{i},switch,50,{f'l{i + 1}' if i < last else 'east'},"]
        rows += [f"{track},track,800,b{i},s{i}" for track in tracks]
    return {
        "settings": settings(1440, 1, "speed,70", "avoid_head_on,yes"),
        "layout": table("piece,kind,length,right,groups", rows),
        "operations": table("operation,move,next", [
            *(f"up{i + 1},s{i},up{i + 2}" for i in range(stations)), f"up{stations + 1},east,",
            *(f"down{i + 1},s{i},down{i}" for i in range(stations)), "down0,west,"]),
        "arrivals": table("flow,operation,every,from,length", [
            "up,up1,erlang(30; 2),west,600", f"down,down{stations},erlang(30; 2),east,600"]),
    }


def line_of_chance(stations: int) -> Tables:
    """A week on that line. Chance decides where the up trains stop, and how long they are after each loop."""
    ups = [f"up{i + 1},s{i},,stop{i}(30%); up{i + 2}," for i in range(stations)]
    stops = [f"stop{i},,3,up{i + 2},{'length = 100 * integer(2; 7)' if i % 3 == 2 else ''}"
             for i in range(stations)]
    return {
        **single_line(stations),
        "settings": settings(7 * 1440, 1, "speed,70", "avoid_head_on,yes"),
        "operations": table("operation,move,duration,next,set", [
            *ups, *stops, f"up{stations + 1},east,,,",
            *(f"down{i + 1},s{i},,down{i}," for i in range(stations)), "down0,west,,,"]),
        "arrivals": table("flow,operation,every,from,length", [
            "up,up1,erlang(60; 2),west,600", f"down,down{stations},erlang(60; 2),east,600"]),
    }


def variants(count: int) -> Tables:
    """Each kind of train has its own row, and 400 trains of each kind come."""
    return {
        "settings": settings(400 * count),
        "elements": "element,count\ncrew,3\n",
        "operations": table("operation,when,use,duration", (
            f"work,kind = {i},crew,exponential({2.5 + i / count / 5:g})" for i in range(count))),
        "arrivals": f"flow,operation,every,kind\ntrains,work,exponential(1),integer(0; {count - 1})\n",
    }


def clock(minutes: float) -> str:
    return f"{int(minutes) // 60}:{int(minutes) % 60:02}:{round(minutes * 60) % 60:02}"


def daily_timetable(rows: int) -> Tables:
    """Every train has its own number, and runs on each of three days."""
    return {
        "settings": settings(3 * 1440),
        "elements": f"element,count\nplatform,{rows // 200}\n",
        "operations": "operation,use,duration,due\ncall,platform,uniform(4; 7),planned + 3\n",
        "arrivals": table("flow,operation,at,repeat,lateness,label", (
            f"trains,call,{clock(1440 * i / rows)},1d,exponential(1),T{i}" for i in range(rows))),
    }


def dated_log(rows: int) -> Tables:
    """A log of a train every ten minutes, with its dates as people write them, as the table of arrivals."""
    times = (datetime(2026, 1, 1) + timedelta(minutes=10 * i) for i in range(rows))
    return {
        "settings": "setting,value\nreplications,1\n",
        "elements": "element,count,days\ncrane,3,Mon-Sat\n",
        "operations": "operation,use,duration,due\nunload,crane,uniform(15; 25),departs\n",
        "arrivals": table("flow,operation,at,departs,label", (
            f"trains,unload,{at:%d.%m.%Y %H:%M},{at + timedelta(hours=1):%d.%m.%Y %H:%M},T{i}"
            for i, at in enumerate(times))),
    }


def main_line(stations: int) -> Tables:
    """One way of a signalled line with a table of calls. From every tenth station, 40 trains a day run to the
    tenth after it. The model has scenarios, and the observed times of one call of each train."""
    rows = []
    for i in range(stations + 1):
        rows += [f"S{i} {k},track,400,{f'a{i}' if i < stations else ''},S{i},right" for k in (1, 2)]
        rows += [f"a{i},switch,50,l{i},,", f"l{i},link,2000,m{i},,right", f"m{i},link,2000,b{i},,right",
                 f"b{i},switch,50,S{i + 1} 1; S{i + 1} 2,,"] * (i < stations)
    trains = [(f"T{first}-{n}", first, 300 + 24 * n + first % 20 * 1.2)
              for first in range(0, stations, 10) for n in range(40)]
    return {
        "settings": settings(1440, 4, "speed,100", "acceleration,0.8", "braking,0.8"),
        "parameters": "parameter,value,min,max,step,price\nlate,1,0,8,1,\nleast_dwell,0.5,0.5,1,0.25,-10\n",
        "scenarios": "scenario,kind,late,least_dwell\nslow,option,,1\ncalm,condition,1,\nwet,condition,3,\n",
        "layout": table("piece,kind,length,right,groups,signal", rows),
        "calls": table("train,place,arrival,departure,dwell", (
            f"{train},S{first + k},{clock(at + 4.5 * k)},{clock(at + 4.5 * k + 1)},least_dwell"
            for train, first, at in trains for k in range(11))),
        "operations": "operation,move,duration,earliest,due,late_cost,next\n"
                      "run,next_place,,departure,departure,,stop\nstop,,dwell,,arrival,60,run\n",
        "arrivals": "flow,operation,label,lateness,length\ntrains,run,T*,exponential(late),150\n",
        "observed": table("figure,train,place,value", (
            f"stop.start,{train},S{first + 5},{clock(at + 22.6)}" for train, first, at in trains)),
    }


def loops(stations: int, signal: str) -> str:
    """The layout of a line with a passing loop at each station."""
    rows = []
    for i in range(stations):
        rows += [f"S{i} {k},track,400,{f'a{i}' if i + 1 < stations else ''},S{i},{signal}" for k in (1, 2)]
        rows += [f"a{i},switch,50,l{i},,", f"l{i},link,3000,b{i},,{signal}",
                 f"b{i},switch,50,S{i + 1} 1; S{i + 1} 2,,"] * (i + 1 < stations)
    return table("piece,kind,length,right,groups,signal", rows)


def long_move(stations: int) -> Tables:
    """Trains of all lengths run through the whole line in one move."""
    return {
        "settings": settings(2880, 1, "speed,100", "acceleration,0.8", "braking,0.8"),
        "layout": loops(stations, "right"),
        "operations": f"operation,move\nrun,S{stations - 1}\n",
        "arrivals": "flow,operation,every,count,from,length\n"
                    "trains,run,exponential(10),100,S0 1,integer(100; 300)\n",
    }


def giving_way(stations: int) -> Tables:
    """A single line with signals. Every ten stations have their own hourly trains, of mixed priority."""
    trains = [(f"T{first}-{n}-{way}", range(first, first + 10)[::way], 300 + 60 * n + first % 20 + 7 * way)
              for first in range(0, stations, 10) for n in range(16) for way in (1, -1)]
    return {
        "settings": settings(1440, 1, "speed,100", "acceleration,0.8", "braking,0.8", "give_way,5"),
        "layout": loops(stations, "both"),
        "calls": table("train,place,arrival,departure,dwell", (
            f"{train},S{place},{clock(at + 4 * k)},{clock(at + 4 * k + 1)},0.5"
            for train, places, at in trains for k, place in enumerate(places))),
        "operations": "operation,move,duration,earliest,priority,next\n"
                      "run,next_place,,departure,rank,stop\nstop,,dwell,,,run\n",
        "arrivals": "flow,operation,label,lateness,length,rank\n"
                    "trains,run,T*,exponential(2),150,integer(0; 2)\n",
    }


def queue_at_signal(trains: int) -> Tables:
    """Three times as many trains come as a station can take, and no two are alike."""
    return {
        "settings": settings(2 * trains, 1, "speed,60"),
        "layout": table("piece,kind,length,right,groups,signal", [
            "west,boundary,,a,,", "a,switch,50,t0; t1; t2; t3,,", "b,switch,50,east,,", "east,boundary,,,,",
            *(f"t{i},track,800,b,tracks,right" for i in range(4))]),
        "operations": "operation,move,duration,next\nenter,tracks,,stay\nstay,,exponential(22),leave\n"
                      "leave,east,,\n",
        "arrivals": "flow,operation,every,from,length\ntrains,enter,exponential(2),west,uniform(100; 700)\n",
    }


def connections(trains: int) -> Tables:
    """Connections pile up for lack of a platform."""
    return {
        "settings": settings(2 * trains),
        "elements": "element,count\nplatform,2\n",
        "operations": "operation,use,duration,after\nalight,,1,\ndepart,platform,exponential(6),alight\n",
        "arrivals": "flow,operation,every\nfeeders,alight,5\ntrains,depart,exponential(2)\n",
    }


def fleet(members: int) -> Tables:
    return {
        "settings": settings(10000),
        "elements": f"element,count\nwagon,{members}\n",
        "operations": "operation,use,duration\nhaul,wagon,exponential(60)\n",
        "arrivals": f"flow,operation,every\njobs,haul,exponential({75 / members:g})\n",
        "outages": "element,runtime,duration,effect\nwagon,exponential(300),20,pause\n",
    }


def junction(yards: int) -> Tables:
    """Yards that are components. Each has its own parameters."""
    inner = yard(0)
    return {
        "settings": settings(10080, 4),
        "parameters": "parameter,value,min,max,step\ngap,60,20,120,10\n",
        "components": table("component,folder,set", (
            f"y{i},yard,gap = gap; crews = {1 + i % 2}" for i in range(yards))),
        "yard/parameters": "parameter,value,min,max,step,price\ngap,60,,,,\ncrews,2,1,4,1,300\n",
        "yard/elements": inner["elements"].replace("crew,,2", "crew,,crews"),
        "yard/operations": inner["operations"],
        "yard/arrivals": inner["arrivals"].replace("exponential(30)", "exponential(gap)"),
    }


def replications(count: int) -> Tables:
    return {**line(1, 1, 0.7, 0), "settings": settings(100, count)}


def horizon(minutes: int) -> Tables:
    return yard(minutes)


GROWING: list[tuple[str, Callable[[int], Tables], int]] = [
    ("jobs in an overloaded queue, by priority and gang", overload, 1_000_000),
    ("the same at a bunker, with 20,000 amounts", overloaded_bunker, 1_000_000),
    ("operations sharing one scarce pool", shared_pool, 1000),
    ("jobs arriving in one tick", one_tick, 800_000),
    ("rows of a timetable", timetable, 50_000),
    ("labelled rows of a daily timetable", daily_timetable, 50_000),
    ("rows of a log with dates", dated_log, 50_000),
    ("stations of a line with a table of calls", main_line, 1000),
    ("elements, each with its operation", elements, 10_000),
    ("pieces of a layout", layout, 2000),
    ("images, each with its control", controls, 1000),
    ("vehicles of all lengths for shared tracks", shared_tracks, 1500),
    ("jobs with a condition on state and job", lambda n: state_and_job(n, when="free(loco) / 1.5 >= u"),
     10_000),
    ("the same under such a priority", lambda n: state_and_job(n, priority="u * (1 + free(loco))"), 10_000),
    ("operations that claim one pool", claiming_operations, 1000),
    ("pools, each with claims", claimed_pools, 200),
    ("members of a group, each with its own hours", roster, 5000),
    ("stations of a single line, with avoid_head_on", single_line, 90),
    ("the same, where chance decides stops and lengths", line_of_chance, 900),
    ("stations of a single line, with signals and give_way", giving_way, 1000),
    ("stations with loops, passed in one move", long_move, 400),
    ("trains of all lengths in a queue at a station with signals", queue_at_signal, 200_000),
    ("connections in an overloaded queue", connections, 200_000),
    ("members that fail by running hours", fleet, 5000),
    ("variants chosen by an attribute", variants, 1000),
    ("replications of a small model", replications, 100_000),
    ("minutes of a stable yard", horizon, 30_000_000),
]
