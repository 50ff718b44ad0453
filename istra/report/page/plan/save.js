import {FONT, html, svg} from "../dom.js";
import {FULL} from "../plot.js";

// Characters that a name may hold, but XML may not.
const FORBIDDEN = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/**
 * Offers charts, one under another, as one SVG file.
 * @param {SVGSVGElement[]} charts @param {string} name
 */
export function saveSvg(charts, name) {
    let top = 0;
    const parts = charts.map(chart => {
        const part = svg(
            "g",
            {transform: `translate(10,${top + 10})`},
            [...chart.childNodes].map(node => node.cloneNode(true))
        );
        top += chart.viewBox.baseVal.height;
        return part;
    });
    const size = {width: FULL + 20, height: top + 20};
    const whole = svg(
        "svg",
        {...size, "viewBox": `0 0 ${size.width} ${size.height}`, "font-family": FONT, "font-size": 12},
        svg("rect", {...size, fill: "#fff"}),
        parts
    );
    whole.querySelectorAll("defs").forEach((repeat, i) => i && repeat.remove());
    const text = new XMLSerializer().serializeToString(whole).replace(FORBIDDEN, "\ufffd");
    html("a", {href: URL.createObjectURL(new Blob([text], {type: "image/svg+xml"})), download: name}).click();
}
