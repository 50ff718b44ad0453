// Where each node stands from left to right, once the levels are known. Every diagonal is at 45 degrees, and the
// drawing is made as short as it can be while whatever touches one level keeps its order there.
import {dropsOf, isDiagonal} from "./levels.js";
import {groupBy} from "../lists.js";
import {solveRanks} from "./ranks.js";

/**
 * @typedef {import("./levels.js").Problem} Problem
 * @typedef {import("./levels.js").Levels} Levels
 * @typedef {{level: number, node: number, offset: number}} Touch
 */

/**
 * Every point at which a node or a diagonal touches a level.
 * @param {Problem} problem @param {Levels} levels
 */
function touchesOf(problem, levels) {
    const {nodes, stretches} = problem.sweep.network;
    const touches = nodes.map((_, node) => ({level: levels.node[node], node, offset: 0}));
    stretches.forEach(({from, to}, stretch) =>
        dropsOf(problem, levels, stretch).forEach((drop, end) => {
            const [node, way] = end ? [to, -1] : [from, 1];
            const endsInDiamond = levels.thin[stretch] && levels.stretch[stretch] === levels.node[from + to - node];
            for (let step = 1; step <= Math.abs(drop) - Number(endsInDiamond); step++)
                touches.push({level: levels.node[node] + way * step * Math.sign(drop), node, offset: way * step});
        })
    );
    return touches;
}

/** @param {Problem} problem @param {Levels} levels @param {number[]} margins the room that each node's label takes */
export function columnsOf(problem, levels, margins) {
    const {
        network: {nodes, stretches},
        order,
    } = problem.sweep;
    const rules = stretches.map(({from, to}, stretch) => {
        const [first, last] = dropsOf(problem, levels, stretch).map(Math.abs);
        const {run, short} = problem.demands[stretch];
        const diagonal = isDiagonal(problem, levels, stretch);
        const flat = diagonal ? 0 : short ? (first + last ? 1 : 2) : Math.ceil(run) + 2;
        return {from, to, gap: first + flat + last, weight: diagonal ? 30 : short ? 3 : 1};
    });
    const runs = new Set(stretches.map(({from, to}, stretch) => [from, to, levels.stretch[stretch]].join()));
    const turn = nodes.map(() => 0);
    order.forEach((node, place) => (turn[node] = place));
    for (const [level, row] of groupBy(touchesOf(problem, levels), touch => touch.level)) {
        row.sort((a, b) => turn[a.node] - turn[b.node] || a.offset - b.offset);
        row.slice(1).forEach((right, i) => {
            const left = row[i];
            const room = 2 + (left.offset ? 0 : margins[left.node]) + (right.offset ? 0 : margins[right.node]);
            if (left.node !== right.node && !runs.has([left.node, right.node, level].join()))
                rules.push({from: left.node, to: right.node, gap: left.offset - right.offset + room, weight: 0});
        });
    }
    return solveRanks(nodes.length, rules);
}
