// The day's plan: what it gains, its rows, and who has which track before and after.
import {findings} from "../data.js";
import {exhibit, table} from "../exhibit.js";
import {verdictSentences} from "../sections/answer.js";
import {changeTiles, differenceExhibit, mainDifferences, rootShiftExhibit} from "./contrast.js";
import {platformExhibit} from "./platforms.js";

/** @type {Record<string, string>} */
const HEADINGS = {
    train: "Train",
    operation: "Operation",
    call: "Call",
    variant: "Variant",
    track: "Track",
    via: "Via",
    gives_way_to: "Gives way to",
    gives_way_at: "Until it starts",
    gives_way_call: "At its call",
    hold: "Hold, at most",
};

/** @returns {import("./study.js").Study} */
export function planStudy() {
    /** @type {Record<string, string | number | null>[]} */
    const rows = findings.summary.plan;
    const columns = Object.keys(HEADINGS).filter(column => rows.some(row => row[column] !== null));
    const headings = columns.map(column => HEADINGS[column]);
    const pair = {designs: findings.designs, names: ["Before", "With the plan"]};
    const cellsOf = (/** @type {typeof rows[0]} */ row) => columns.map(column => String(row[column] || ""));
    return {
        answer: {tiles: changeTiles(pair), sentences: [verdictSentences()]},
        section: {
            id: "study",
            title: "The day's plan",
            content: [
                rows.length > 0 && exhibit("The plan", table(headings, rows, cellsOf)),
                platformExhibit(new Set(rows.map(row => String(row.train)))),
                differenceExhibit("The main figures", pair, mainDifferences(pair)),
                rootShiftExhibit(pair),
            ],
        },
    };
}
