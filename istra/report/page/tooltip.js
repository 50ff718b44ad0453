import {html, refill} from "./dom.js";

const box = /** @type {HTMLElement} */ (document.getElementById("tooltip"));

/** @typedef {(string | false | null | undefined)[]} Lines the first is the heading; empty ones are left out */

/** @param {MouseEvent} event @param {Lines} lines */
function show(event, lines) {
    box.hidden = !lines.length;
    refill(
        box,
        lines.map(line => line && html("div", {}, line))
    );
    const left = Math.min(event.clientX + 14, window.innerWidth - 400);
    const below = event.clientY + 18 + box.offsetHeight < window.innerHeight;
    box.style.left = `${Math.max(left, 0)}px`;
    box.style.top = `${below ? event.clientY + 18 : event.clientY - 10 - box.offsetHeight}px`;
}

/** @template {Element} T @param {T} element @param {(event: MouseEvent) => Lines} describe */
export function withTooltip(element, describe) {
    element.addEventListener("mousemove", event => {
        const pointer = /** @type {MouseEvent} */ (event);
        show(pointer, describe(pointer));
    });
    element.addEventListener("mouseleave", () => (box.hidden = true));
    return element;
}

for (const event of ["keydown", "scroll"]) window.addEventListener(event, () => (box.hidden = true));
