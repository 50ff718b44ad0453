// The station's drawing, and how it is fitted to the page.
import {inventory, meanOf, pieceName} from "../data.js";
import {textWidth} from "../dom.js";
import {drawAutomatically} from "../layout/automatic.js";
import {boundsOf, cut, lineLength, midpoint} from "../layout/polyline.js";
import {drawSurveyed} from "../layout/surveyed.js";
import {FULL} from "../plot.js";

const {pieces} = inventory;
const HALF_ROW = 15;
const TALLEST = 470;
const MARGIN = 34;

/**
 * @typedef {object} Geometry
 * @property {Drawing} drawing
 * @property {Point[][][]} strokes for each piece, all that takes its colour
 * @property {(point: Point) => Point} fit from the drawing to the chart, when all of it is in view
 * @property {Point} scale of that
 * @property {number} height
 * @property {{k: number, centre: Point}} first the view to begin with
 */

/**
 * A joint takes the colour of the switch that it leaves.
 * @param {Drawing} drawing
 */
function strokesOf({lines, joints}) {
    const strokes = lines.map(line => [line]);
    const claim = (/** @type {number} */ piece) => lines[piece].length > 1 ? 0.001 : pieces[piece].kind === "boundary" ? 0 : 1;
    for (const {a, b, line} of joints) {
        const whole = lineLength(line);
        const share = Math.round(2 * claim(a) / (claim(a) + claim(b)) || 0) / 2;
        if (whole && share > 0)
            strokes[a].push(cut(line, 0, whole * share));
        if (whole && share < 1)
            strokes[b].push(cut(line, whole * share, whole));
    }
    return strokes;
}

/**
 * Where the work is done, without the lines that lead there.
 * @param {Drawing} drawing @param {number[]} busy
 */
function focusOf({lines}, busy) {
    const middles = busy.map(piece => midpoint(lines[piece]));
    const centre = [0, 1].map(axis => d3.median(middles, (/** @type {Point} */ point) => point[axis]));
    const away = (/** @type {Point} */ point) => Math.hypot(point[0] - centre[0], point[1] - centre[1]);
    const reach = 3 * d3.median(middles, away);
    return boundsOf(busy.flatMap(piece => lines[piece]).filter(point => away(point) <= reach));
}

/** @param {ReturnType<typeof boundsOf>} box @param {number} width @param {number} mostStretch @returns {Point} */
function scaleToFit(box, width, mostStretch, mostAcross = Infinity, mostDown = Infinity) {
    const down = Math.min(TALLEST / (box.bottom - box.top), mostDown);
    const across = Math.min(width / (box.right - box.left), mostAcross, mostDown < Infinity ? 3 * down : down);
    return Number.isFinite(across) ? [across, Math.min(down, mostStretch * across)] : [1, 1];
}

/** @returns {Geometry} */
export function stationGeometry() {
    const parts = pieces.map(({kind, sides, length}, piece) =>
        ({name: pieceName(piece), kind, sides, length, room: Math.min(textWidth(pieceName(piece)) + (kind === "boundary" ? 0 : 36), 200) / 12}));
    const used = [...pieces.keys()].filter(piece => meanOf("element", pieceName(piece), "utilisation") > 0);
    const busy = new Set(used.length > 1 ? used : pieces.keys());
    const given = pieces.map(({x, y}) => x === null || y === null ? null : /** @type {Point} */ ([x, y]));
    const drawing = drawSurveyed(parts, given, piece => busy.has(piece)) || drawAutomatically(parts);
    const strokes = strokesOf(drawing);
    const box = boundsOf(strokes.flat(2));
    const boundaries = parts.filter(part => part.kind === "boundary");
    const width = FULL - 2 * Math.max(MARGIN, ...boundaries.map(part => Math.min(12 * part.room, 110) + 16));
    let focus = pieces.length > 150 ? focusOf(drawing, [...busy]) : box;
    if (drawing.north === null)
        focus = {...box, right: Math.min(box.right, box.left + width / 4)};
    const near = drawing.north === null ? scaleToFit(focus, width, 3, 20, HALF_ROW) : scaleToFit(focus, width, 6);
    const height = Math.max(Math.min((box.bottom - box.top) * near[1], TALLEST), 30) + 2 * MARGIN;
    const k = Math.max(1, (box.right - box.left) * near[0] / width, (box.bottom - box.top) * near[1] / TALLEST);
    /** @type {(point: Point) => Point} */
    const fit = ([x, y]) => [FULL / 2 + (x - (box.left + box.right) / 2) * near[0] / k,
        height / 2 + 4 + (y - (box.top + box.bottom) / 2) * near[1] / k];
    const centre = fit([(focus.left + focus.right) / 2, (focus.top + focus.bottom) / 2]);
    return {drawing, strokes, fit, scale: [near[0] / k, near[1] / k], height, first: {k, centre}};
}
