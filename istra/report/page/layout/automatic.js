// A schematic from the links alone: parallel horizontal tracks, joined by diagonal ladders. A row is 2 units high.
import {columnsOf} from "./columns.js";
import {dropsOf} from "./levels.js";
import {Wiring} from "./network.js";
import {boundsOf, cut, lineLength, reversed} from "./polyline.js";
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
        if (kind === "track")
            return Math.max(room, TRACK_RUN * Math.min(1.3, Math.max(0.5, Math.sqrt(share || 1))));
        if (kind !== "link" || (length < 120 && share < 0.5))
            return 0;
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
                const way = {by, crossovers: crossovers + Number(short[by] && nodes[node].outs.length > 1 && nodes[to].ins.length > 1)};
                // Set anew, it comes up again in this loop.
                if (way.crossovers < (ways.get(to) || {crossovers: Infinity}).crossovers) {
                    ways.delete(to);
                    ways.set(to, way);
                }
            }
        }
        const exits = [...ways].filter(([node]) => node !== start && isBoundary(node)).map(([, way]) => way);
        let [way] = /** @type {({by: number} | undefined)[]} */ (exits.reverse().sort((a, b) => a.crossovers - b.crossovers));
        for (; way && way.by >= 0; way = ways.get(stretches[way.by].from))
            main.add(way.by);
    }
    return main;
}

/** @param {Network} network @param {Part[]} parts @param {number[]} runs @returns {Demand[]} */
function demandsOf(network, parts, runs) {
    const demands = network.stretches.map(({from, to, arcs}) => {
        const run = arcs.reduce((sum, arc) => sum + (arc.part < 0 ? 0 : runs[arc.part]), 0);
        const inner = [from, to].map(end => network.nodes[end])
            .every(node => node.kind !== "bend" && node.ins.length && node.outs.length);
        const track = arcs.map(arc => parts[arc.part]).find(part => part && part.kind === "track");
        return {run: run || (inner ? 0 : 1), short: !run && inner, track: track ? track.name : ""};
    });
    const main = throughLines(network, demands.map(demand => demand.short));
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
    const weights = arcs.map(arc => arc.part < 0 ? Number(!flat) : runs[arc.part] || 1.5);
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
 * Draws one connected network from the height `top` down: it fills in its arcs, and the lines of its points.
 * @param {Network} network @param {{parts: Part[], runs: number[], lines: Point[][]}} sheet @param {number} top
 */
function drawNetwork(network, {parts, runs, lines}, top) {
    const {nodes, stretches} = network;
    if (!stretches.length) {
        lines[nodes[0].part] = [[0, top]];
        return {bottom: top, crossings: 0};
    }
    const effort = EFFORT * Math.min(1, stretches.flatMap(stretch => stretch.arcs).length / parts.length / 2);
    const {problem, levels} = searchLevels(network, demandsOf(network, parts, runs), effort);
    const x = columnsOf(problem, levels, nodes.map(node => node.kind === "boundary" ? Math.ceil(parts[node.part].room) : 0));
    const height = boundsOf([...levels.stretch, ...levels.node].map(level => [0, level])).bottom;
    const way = readingWay(problem.tracks, levels.stretch);
    /** @type {(column: number, level: number) => Point} */
    const at = (column, level) => [column, top + (way > 0 ? level : height - level)];
    stretches.forEach((stretch, i) => {
        const [first, last] = dropsOf(problem, levels, i).map(Math.abs);
        const {from, to} = stretch;
        const flat = [at(x[from] + first, levels.stretch[i]), at(x[to] - last, levels.stretch[i])];
        const plain = levels.thin[i] && levels.node[from] !== levels.node[to] && first + last <= 2;
        shareOut(stretch, [at(x[from], levels.node[from]), ...(plain ? [] : flat), at(x[to], levels.node[to])], runs);
        stretch.arcs.forEach(arc => arc.part < 0 || (lines[arc.part] = arc.line));
    });
    nodes.forEach(({part}, node) => part < 0 || (lines[part] = [at(x[node], levels.node[node])]));
    return {bottom: top + height, crossings: levels.crossings};
}

/** @param {Part[]} parts @returns {Drawing} */
export function drawAutomatically(parts, spacing = 4) {
    const wiring = new Wiring(parts);
    const sheet = {parts, runs: runsOf(parts), lines: parts.map(() => /** @type {Point[]} */ ([]))};
    let top = 0;
    let crossings = 0;
    for (const network of wiring.networks()) {
        const drawn = drawNetwork(network, sheet, top);
        top = drawn.bottom + spacing;
        crossings += drawn.crossings;
    }
    return {
        lines: sheet.lines.map((line, part) => wiring.turned[part] ? reversed(line) : line),
        joints: wiring.passages.map(({contact, legs}) =>
            ({...contact, line: legs.flatMap(({arc, backward}) => backward ? reversed(arc.line) : arc.line)})),
        crossings,
        north: null,
    };
}
