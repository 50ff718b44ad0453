// The furniture of the page: sections, exhibits, tables, legends and controls.
import {ACCENT, INK} from "./colours.js";
import {html, refill, svg} from "./dom.js";
import {unitWords} from "./words.js";

/** @typedef {{id: string, title: string, content: Child, newPage?: boolean}} Section */

/**
 * The style sheet numbers them.
 * @param {string} title @param {Child[]} content
 */
export function exhibit(title, ...content) {
    return html("figure", {}, html("figcaption", {}, title), content);
}

/** @param {Child[]} text */
export function note(...text) {
    return html("p", {class: "note"}, text);
}

/**
 * A figure with its interval, which also carries its words and its whole value.
 * @param {Figure | undefined} figure
 */
export function estimate(figure) {
    if (!figure) return "–";
    const [mean, interval] = figure.text.replace(/-/, "−").split(" ± ");
    const sign = figure.of === "difference" && figure.mean > 0 ? "+" : figure.detail === "at least" ? "≥\u00a0" : "";
    const words = JSON.stringify([figure.of, figure.scope, figure.name, figure.detail, figure.metric]);
    return html(
        "data",
        {"value": figure.mean, "data-figure": words},
        sign + mean,
        interval && figure.unit === "share" && "%",
        figure.drifting ? "*" : "",
        interval && html("span", {class: "interval"}, ` ± ${interval}`)
    );
}

/** @param {Figure | undefined} figure */
export function estimateWithUnit(figure) {
    return [estimate(figure), figure && unitWords(figure.unit) && ` ${unitWords(figure.unit)}`];
}

/**
 * A heading that starts with `>` sets its column to the right. Rows past `most` are shown on request.
 * @template T @param {string[]} headings @param {T[]} items @param {(item: T, index: number) => Child[]} cellsOf
 */
export function table(headings, items, cellsOf, most = 15) {
    const classes = headings.map(heading => heading.startsWith(">") && "number");
    const rows = (/** @type {T[]} */ some) =>
        some.map((item, index) =>
            html(
                "tr",
                {},
                cellsOf(item, index).map((cell, i) => html("td", {class: classes[i]}, cell))
            )
        );
    const body = html("tbody", {}, rows(items.length > most + 2 ? items.slice(0, most) : items));
    const head = html(
        "tr",
        {},
        headings.map((text, i) => html("th", {class: classes[i]}, text.replace(/^>/, "")))
    );
    const more = note(
        `${most} of ${items.length} rows. `,
        html(
            "button",
            {
                class: "on-screen",
                click() {
                    refill(body, rows(items));
                    more.remove();
                },
            },
            "Show all"
        )
    );
    return html(
        "div",
        {class: "scroller"},
        html("table", {}, html("thead", {}, head), body),
        items.length > most + 2 && more
    );
}

/**
 * A bar for a table's cell, with a whisker for the interval.
 * @param {Figure | undefined} figure @param {number} most
 */
export function cellBar(figure, most, colour = ACCENT, width = 200) {
    const x = d3.scaleLinear([0, most || 1], [0, width]).clamp(true);
    return (
        figure &&
        svg(
            "svg",
            {width, "height": 12, "aria-hidden": true},
            svg("rect", {width: x(figure.mean), height: 12, fill: colour}),
            figure.halfWidth ? whisker(x(figure.mean - figure.halfWidth), x(figure.mean + figure.halfWidth), 6) : null
        )
    );
}

/** @param {number} left @param {number} right @param {number} y */
export function whisker(left, right, y, stroke = INK) {
    return svg("path", {d: `M${left},${y - 3}v6m0,-3H${right}m0,-3v6`, stroke, fill: "none"});
}

/**
 * The far end of the longest interval.
 * @param {(Figure | undefined)[]} figures
 */
export function reach(figures) {
    return figures.reduce(
        (most, it) => (it ? Math.max(most, it.mean + Math.min(it.halfWidth || 0, it.mean)) : most),
        0
    );
}

/** @param {[string, string][]} entries each a CSS background and its meaning */
export function legend(entries) {
    return html(
        "div",
        {class: "legend"},
        entries.map(([background, text]) => html("span", {}, html("i", {style: `background: ${background}`}), text))
    );
}

/** @param {Child[]} content */
export function controls(...content) {
    return html("div", {class: "controls"}, content);
}

/**
 * Controls that take no line of their own, but stand to the right of what is above them.
 * @param {Child[]} content
 */
export function cornerControls(...content) {
    return html("div", {class: "controls corner"}, content);
}

/** Pushes the controls after it to the right. */
export function gap() {
    return html("span", {class: "gap"});
}

/** @param {string} text @param {() => void} click @param {string} [label] if the text is a mere sign */
export function button(text, click, label) {
    return html("button", {"type": "button", click, "aria-label": label, "title": label}, text);
}

/** @param {string} label @param {string[]} options @param {(index: number) => void} choose */
export function choice(label, options, choose, selected = 0) {
    const select = html(
        "select",
        {change: () => choose(select.selectedIndex)},
        options.map((option, i) => html("option", {selected: i === selected}, option))
    );
    return html("label", {}, `${label} `, select);
}
