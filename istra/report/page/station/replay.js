// Trains on the schematic, or jobs on the graph of operations, as time passes.
import {fillColour, INK, NAVY, OUTAGE, RULE, WAITING} from "../colours.js";
import {inventory} from "../data.js";
import {pathOf, refill, svg, textWidth} from "../dom.js";
import {exhibit, legend} from "../exhibit.js";
import {jobName, jobOf, occupations, outages, period, phases, phasesBetween, phaseWords} from "../jobs.js";
import {groupBy} from "../lists.js";
import {cut, lineLength, midpoint} from "../layout/polyline.js";
import {flowIndex} from "../plan/chart.js";
import {CENTRED, HALO, label, LabelRoom} from "../plot.js";
import {withTooltip} from "../tooltip.js";
import {gauges} from "./gauges.js";
import {player} from "./player.js";
import {ProcessGraph} from "./process.js";
import {Schematic} from "./schematic.js";
import {Trains} from "./trains.js";

const {pieces, elements} = inventory;

/** @template {{from: number, to: number}} T @param {T[]} spans @param {number} time */
function current(spans, time) {
    return spans.filter(span => span.from <= time && time < span.to);
}

/**
 * @param {Schematic} schematic @param {import("./trains.js").Sighting} sighting @param {number} time
 * @param {LabelRoom} room
 */
function drawTrain(schematic, {job, line, light}, time, room) {
    const whole = schematic.project(line);
    // The round ends would otherwise add to its length.
    const inset = Math.min(6, lineLength(whole) / 2);
    const points = cut(whole, inset, lineLength(whole) - inset);
    const [x, y] = midpoint(points);
    const [phase] = phasesBetween(job, time, time + 1e-9);
    const waits = Boolean(phase) && phase.state === "wait";
    const width = (light ? 8 : 10) * Math.max(schematic.boldness, 0.5);
    const body = {"d": pathOf(points), "stroke-linecap": light ? "square" : "round"};
    const name = jobName(job);
    const inside =
        schematic.boldness > 0.8 &&
        textWidth(name, 9.5) < lineLength(points) + 4 &&
        points.every(it => Math.abs(it[1] - y) < 1);
    const baseline = inside ? y + 3.3 : [y + 16, y - 9].find(it => !light && room.take(x, it, textWidth(name, 9.5), 9));
    return svg(
        "g",
        {"class": "train", "data-job": job.id},
        svg("path", {...body, "stroke": waits ? WAITING : INK, "stroke-width": width + (waits ? 4.5 : 1.5)}),
        svg("path", {...body, "stroke": light ? "#fff" : fillColour(flowIndex(job)), "stroke-width": width}),
        baseline !== undefined &&
            label(x, baseline, name, {...CENTRED, ...(inside ? {} : HALO), "fill": INK, "font-size": 9.5})
    );
}

/**
 * Trains that wait to come in, counted at their boundary.
 * @param {Schematic} schematic @param {Phase[]} held
 */
function drawHeld(schematic, held) {
    return [...groupBy(held, ({step}) => (step.move ? step.move[0] : 0))].map(([piece, own]) => {
        const [[x, y]] = schematic.project(schematic.geometry.drawing.lines[piece]);
        return [
            svg("circle", {cx: x, cy: y, r: 8, fill: WAITING}),
            label(x, y + 3.5, own.length, {...CENTRED, "fill": "#fff", "font-size": 10, "font-weight": 600}),
        ];
    });
}

/** @param {import("./geometry.js").Geometry} geometry */
function trackStage(geometry) {
    const schematic = new Schematic(geometry, {title: "Replay"});
    const trains = new Trains(geometry.drawing);
    const onPieces = (/** @type {Spell[]} */ spells) => spells.filter(spell => elements[spell.element].piece >= 0);
    const marked = [
        {spells: onPieces(outages), style: {"stroke": OUTAGE, "stroke-width": 9, "stroke-dasharray": "3 3"}},
        {spells: onPieces(occupations), style: {"stroke": NAVY, "stroke-width": 2.2}},
    ];
    const held = phases.filter(
        ({state, step: {move, start}, to}) =>
            state === "wait" && move && !move[2] && to <= Number(start) && pieces[move[0]].kind === "boundary"
    );
    let now = period.from;
    schematic.clearance = 9.5;
    schematic.paths.forEach(path => path.setAttribute("stroke", "#c5ced7"));
    schematic.onDraw = () => {
        const room = new LabelRoom(schematic.room);
        refill(
            schematic.overlay,
            marked.map(({spells, style}) =>
                svg("path", {
                    ...style,
                    d: current(spells, now)
                        .flatMap(spell => geometry.strokes[elements[spell.element].piece])
                        .map(it => pathOf(schematic.project(it)))
                        .join(""),
                })
            ),
            trains.at(now).map(sighting => drawTrain(schematic, sighting, now, room)),
            drawHeld(schematic, current(held, now))
        );
    };
    schematic.overlay.addEventListener("mousemove", event => event.buttons || event.stopPropagation());
    withTooltip(schematic.overlay, event => {
        const train = /** @type {Element} */ (event.target).closest(".train");
        const job = train && jobOf(Number(train.getAttribute("data-job")));
        return job ? [jobName(job), ...phasesBetween(job, now, now + 1e-9).map(phaseWords)] : [];
    });
    schematic.draw();
    const flows = new Set(onPieces(occupations).map(spell => flowIndex(jobOf(spell.job))));
    /** @type {[string, string][]} */
    const keys = [...flows]
        .sort((a, b) => a - b)
        .slice(0, 12)
        .map(flow => [fillColour(flow), inventory.flows[flow]]);
    keys.push(
        [`${RULE}; box-shadow: inset 0 0 0 2.5px ${WAITING}`, "waiting"],
        [`${NAVY}; height: 3px; vertical-align: middle`, "route set"],
        [`repeating-linear-gradient(to right, ${OUTAGE} 0 3px, #fff 3px 6px)`, "out of service"]
    );
    return {
        element: schematic.element,
        zoom: schematic.zoom,
        keys,
        show(/** @type {number} */ time) {
            now = time;
            schematic.onDraw();
        },
    };
}

function processStage() {
    const graph = new ProcessGraph(false);
    /** @type {[string, string][]} */
    const keys = [
        [NAVY, "jobs at work"],
        [WAITING, "jobs waiting"],
    ];
    return {
        element: graph.element,
        zoom: graph.zoom,
        keys,
        show: (/** @type {number} */ time) => graph.showJobs(current(phases, time)),
    };
}

/** @param {import("./geometry.js").Geometry | undefined} geometry */
export function replay(geometry) {
    const stage = geometry ? trackStage(geometry) : processStage();
    const state = gauges();
    const figure = exhibit(
        `Replay of replication ${period.replication}`,
        player(time => {
            stage.show(time);
            state.show(time);
        }, stage.zoom.buttons()),
        stage.element,
        legend(stage.keys),
        state.element
    );
    figure.id = "replay";
    figure.classList.add("on-screen");
    return figure;
}
