// The report's data, with its sheets made into lists of objects, and look-ups of figures.

/** @param {any} value */
function unpack(value) {
    if (!value || typeof value.columns !== "string" || !Array.isArray(value.rows))
        return value;
    /** @type {string[]} */
    const columns = value.columns.split(" ");
    return value.rows.map((/** @type {any[]} */ row) => {
        /** @type {Record<string, any>} */
        const object = {};
        columns.forEach((column, i) => (object[column] = row[i]));
        return object;
    });
}

/**
 * Unpacks those of its members that are sheets.
 * @param {any} object
 */
function unpackWithin(object) {
    for (const key of Object.keys(object || {}))
        object[key] = unpack(object[key]);
    return object;
}

const data = JSON.parse(String(/** @type {HTMLElement} */ (document.getElementById("data")).textContent));
const {glossary} = unpackWithin(data.findings);

/** @type {Findings} */
export const findings = data.findings;
/** @type {Inventory} */
export const inventory = unpackWithin(data.inventory);
/** @type {Excerpt | undefined} */
export const excerpt = unpackWithin(data.history);
/** @type {Course | undefined} */
export const course = data.course;
/** @type {string} */
export const version = data.version;
/** The design that is drawn and replayed. */
export const shown = findings.designs[findings.shown];

/** @param {any[]} rows @param {Figure["of"]} of */
function addWords(rows, of) {
    return rows.filter(row => row.mean !== null).map(row => Object.assign(row, glossary[row.words], {of}));
}

findings.designs.forEach((design, number) => (design.figures = addWords(unpackWithin(design).figures, number)));
findings.differences = addWords(findings.differences, "difference");

/** @param {{scope: string, name: string, detail: string, metric: string}} words */
export function keyOf({scope, name, detail, metric}) {
    return [scope, name, detail, metric].join("\n");
}

/** @type {Map<Figure[], Map<string, Figure>>} */
const indexes = new Map();

/** @param {Figure[]} figures @param {string} key */
export function figureByKey(figures, key) {
    const index = indexes.get(figures) || new Map(figures.map(figure => [keyOf(figure), figure]));
    indexes.set(figures, index);
    return index.get(key);
}

/** @param {string} scope @param {string} name @param {string} metric */
export function figureOf(scope, name, metric, design = shown) {
    return figureByKey(design.figures, keyOf({scope, name, detail: "", metric}));
}

/**
 * 0 if there is no such figure.
 * @param {string} scope @param {string} name @param {string} metric
 */
export function meanOf(scope, name, metric, design = shown) {
    const figure = figureOf(scope, name, metric, design);
    return figure ? figure.mean : 0;
}

/**
 * The largest first.
 * @param {string} scope @param {string} metric
 */
export function ranked(scope, metric, design = shown) {
    return design.figures.filter(it => it.scope === scope && it.metric === metric).sort((a, b) => b.mean - a.mean);
}

/** Delay is weighed by its cost where some has one, as the ranking of root causes is. */
export function delayMetric(design = shown) {
    return meanOf("model", "", "delay_cost", design) > 0 ? "delay_cost" : "delay";
}

/** @param {number} piece */
export function pieceName(piece) {
    return inventory.elements[inventory.pieces[piece].element].name;
}
