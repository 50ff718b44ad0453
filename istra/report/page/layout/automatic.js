// A schematic from the links alone: parallel horizontal tracks, joined by diagonal ladders. A row is 2 units high.
import {columnsOf} from "./columns.js";
import {dropsOf} from "./levels.js";
import {Wiring} from "./network.js";
import {cut, lineLength, reversed} from "./polyline.js";
import {searchLevels} from "./search.js";

/**
 * @typedef {import("./network.js").Network} Network
 * @typedef {import("./network.js").Stretch} Stretch
 * @typedef {import("./levels.js").Demand} Demand
 */

const EFFORT = 400000;
const TRACK_RUN = 11;

/**
 * How long each piece asks to be drawn: 0 for one that may lie in a diagonal.
 * @param {Part[]} parts
 */
function runsOf(parts) {
    const lengths = parts.filter(part => part.kind === "track" && part.length).map(part => part.length);
    const usual = lengths.length ? lengths.sort((a, b) => a - b)[lengths.length >> 1] : 500;
    return parts.map(({kind, length, room, sides}) => {
        const share = length / usual;
        if (kind === "track") return Math.max(room, TRACK_RUN * Math.min(1.3, Math.max(0.5, Math.sqrt(share || 1))));
        if (kind !== "link" || (length < 120 && share < 0.5)) return 0;
        const leadsOut = sides.flat().some(other => parts[other].kind === "boundary");
        return Math.max(room, Math.min(TRACK_RUN * share, leadsOut ? 7 : 1.5 * TRACK_RUN));
    });
}

/**
 * The stretches of the through lines: from each entry to the farthest exit that it reaches by the fewest crossovers.
 * @param {Network} network @param {boolean[]} short
 */
function throughLines({nodes, stretches}, short) {
    const main = new Set();
    const isBoundary = (/** @type {number} */ node) => nodes[node].kind === "boundary";
    for (const start of [...nodes.keys()].filter(isBoundary)) {
        const ways = new Map([[start, {by: -1, crossovers: 0}]]);
        for (const [node, {crossovers}] of ways) {
            for (const by of nodes[node].outs) {
                const {to} = stretches[by];
                const way = {
                    by,
                    crossovers:
                        crossovers + Number(short[by] && nodes[node].outs.length > 1 && nodes[to].ins.length > 1),
                };
                // Set anew, it comes up again in this loop.
                if (way.crossovers < (ways.get(to) || {crossovers: Infinity}).crossovers) {
                    ways.delete(to);
                    ways.set(to, way);
                }
            }
        }
        const exits = [...ways].filter(([node]) => node !== start && isBoundary(node)).map(([, way]) => way);
        let [way] = /** @type {({by: number} | undefined)[]} */ (
            exits.reverse().sort((a, b) => a.crossovers - b.crossovers)
        );
        for (; way && way.by >= 0; way = ways.get(stretches[way.by].from)) main.add(way.by);
    }
    return main;
}

/** @param {Network} network @param {Part[]} parts @param {number[]} runs @returns {Demand[]} */
function demandsOf(network, parts, runs) {
    const demands = network.stretches.map(({from, to, arcs}) => {
        const run = arcs.reduce((sum, arc) => sum + (arc.part < 0 ? 0 : runs[arc.part]), 0);
        const inner = [from, to]
            .map(end => network.nodes[end])
            .every(node => node.kind !== "bend" && node.ins.length && node.outs.length);
        const track = arcs.map(arc => parts[arc.part]).find(part => part && part.kind === "track");
        return {run: run || (inner ? 0 : 1), short: !run && inner, track: track ? track.name : ""};
    });
    const main = throughLines(
        network,
        demands.map(demand => demand.short)
    );
    return demands.map((demand, stretch) => ({...demand, main: main.has(stretch)}));
}

/**
 * Shares a stretch's line among its arcs. Tracks keep to the flat part.
 * @param {Stretch} stretch @param {Point[]} line @param {number[]} runs
 */
function shareOut({arcs}, line, runs) {
    const whole = lineLength(line);
    const flat = arcs.some(arc => runs[arc.part] > 0);
    const lead = flat && arcs[0].part < 0 ? lineLength(line.slice(0, 2)) + Number(arcs[0].from.kind !== "boundary") : 0;
    const last = arcs[arcs.length - 1];
    const tail = flat && last.part < 0 ? lineLength(line.slice(-2)) + Number(last.to.kind !== "boundary") : 0;
    const weights = arcs.map(arc => (arc.part < 0 ? Number(!flat) : runs[arc.part] || 1.5));
    const unit = (whole - lead - tail) / weights.reduce((a, b) => a + b);
    let along = lead;
    arcs.forEach((arc, i) => {
        const from = along;
        along += weights[i] * unit;
        arc.line = cut(line, i ? from : 0, arc === last ? whole : along);
    });
}

/**
 * 1 if tracks that follow one another by name mostly go downward, else -1.
 * @param {number[]} tracks @param {number[]} level
 */
function readingWay(tracks, level) {
    const steps = tracks.slice(1).map((track, i) => Math.sign(level[track] - level[tracks[i]]));
    return steps.reduce((a, b) => a + b, 0) < 0 ? -1 : 1;
}

/**
 * Fills in the arcs of one connected network, from the origin. Gives all its lines, and those of its pieces.
 * @param {Network} network @param {Part[]} parts @param {number[]} runs
 */
function drawNetwork(network, parts, runs) {
    const {nodes, stretches} = network;
    const arcs = stretches.flatMap(stretch => stretch.arcs);
    const effort = EFFORT * Math.min(1, arcs.length / parts.length / 2);
    const {problem, levels} = searchLevels(network, demandsOf(network, parts, runs), effort);
    const margins = nodes.map(node => (node.kind === "boundary" ? Math.ceil(parts[node.part].room) : 0));
    const x = columnsOf(problem, levels, margins);
    const height = levels.stretch.reduce((a, b) => Math.max(a, b), 0);
    const way = readingWay(problem.tracks, levels.stretch);
    /** @type {(column: number, level: number) => Point} */
    const at = (column, level) => [column, way > 0 ? level : height - level];
    stretches.forEach((stretch, i) => {
        const [first, last] = dropsOf(problem, levels, i).map(Math.abs);
        const {from, to} = stretch;
        const flat = [at(x[from] + first, levels.stretch[i]), at(x[to] - last, levels.stretch[i])];
        const plain = levels.thin[i] && levels.node[from] !== levels.node[to] && first + last <= 2;
        shareOut(stretch, [at(x[from], levels.node[from]), ...(plain ? [] : flat), at(x[to], levels.node[to])], runs);
    });
    const points = nodes.map(({part}, node) => ({part, line: [at(x[node], levels.node[node])]}));
    const size = [x, margins].map(values => values.reduce((a, b) => Math.max(a, b)));
    return {marks: [...arcs, ...points], width: size[0], margin: size[1], height, crossings: levels.crossings};
}

/**
 * Parts that are not joined go one under another; small ones side by side, if there are many.
 * @param {ReturnType<typeof drawNetwork>[]} drawn @param {number} spacing
 */
function arrange(drawn, spacing) {
    const tall = drawn.reduce((sum, part) => sum + part.height + spacing, 0) > 40;
    const room = tall ? drawn.reduce((most, part) => Math.max(most, part.width), 90) : 0;
    let [left, top, bottom] = [0, 0, -spacing];
    for (const {marks, width, margin, height} of tall ? drawn.slice().sort((a, b) => b.height - a.height) : drawn) {
        left += margin;
        if (bottom < 0 || left + width > room) [left, top] = [0, bottom + spacing];
        for (const mark of marks) mark.line = mark.line.map(([x, y]) => [x + left, y + top]);
        left += width + margin + 4;
        bottom = Math.max(bottom, top + height);
    }
}

/** @param {Part[]} parts @returns {Drawing} */
export function drawAutomatically(parts, spacing = 3) {
    const wiring = new Wiring(parts);
    const runs = runsOf(parts);
    const drawn = wiring.networks().map(network => drawNetwork(network, parts, runs));
    arrange(drawn, spacing);
    const lines = parts.map(() => /** @type {Point[]} */ ([]));
    for (const {part, line} of drawn.flatMap(network => network.marks).filter(mark => mark.part >= 0))
        lines[part] = wiring.turned[part] ? reversed(line) : line;
    return {
        lines,
        joints: wiring.passages.map(({contact, legs}) => ({
            ...contact,
            line: legs.flatMap(({arc, backward}) => (backward ? reversed(arc.line) : arc.line)),
        })),
        crossings: drawn.reduce((sum, network) => sum + network.crossings, 0),
        north: null,
    };
}
