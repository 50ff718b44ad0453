// The plan-chart as a whole: its sheets, its key and its controls.
import {deepFillColour, fillColour, MUTED, OUTAGE, PALE} from "../colours.js";
import {inventory, landmarks} from "../data.js";
import {html, refill, svg, textWidth} from "../dom.js";
import {fitText} from "../names.js";
import {button, choice, controls, exhibit, finder, gap, note} from "../exhibit.js";
import {isPlan, isShown, jobName, jobOf, period, periodName, phases, trainOf} from "../jobs.js";
import {BOLD, chart, FULL, label, pointerIn} from "../plot.js";
import {TimeView} from "../time-view.js";
import {withTooltip} from "../tooltip.js";
import {DAY, HOUR, modelTitle, moment, number} from "../words.js";
import {ZOOM_HINT} from "../zoom.js";
import {describePoint, journeyTable} from "./journey.js";
import {planRows} from "./rows.js";
import {saveSvg} from "./save.js";
import {HATCHED, LEFT, paginate, RIGHT, Sheet} from "./sheet.js";
import {waitExhibits} from "./waits.js";

const MOST_ROWS = 70;
const MOST_MINOR_ROWS = 20;
const MOST_KEYS = 24;
const MOST_OFFERED = 500;

const trains = period.jobs.filter(job => !job.parent).sort((a, b) => a.id - b.id);
const deadlock = landmarks.deadlock && isShown({from: landmarks.deadlock.since, to: Infinity}) && landmarks.deadlock;

/** @param {Job} job */
export function flowIndex(job) {
    return trainOf(job).flow;
}

/** @type {{names: string[], indexOf: (phase: Phase) => number}[]} */
const COLOURINGS = [
    {names: inventory.flows, indexOf: phase => flowIndex(jobOf(phase.step.job))},
    {names: inventory.operations.map(operation => operation.name), indexOf: phase => phase.step.operation},
];

/**
 * The deadlock, or else a day from when the work begins, unless its bars would be too fine to see or too few.
 * @param {Row[]} rows
 */
export function firstView(rows) {
    const [begins, ends] = d3.extent(phases.flatMap(phase => [phase.from, phase.to]));
    const from = Math.max(period.from, Math.floor(begins / HOUR) * HOUR || 0);
    const to = Math.min(period.to, Math.ceil(ends / HOUR) * HOUR || Infinity);
    const usual =
        d3.median(
            rows.filter(row => !row.minor && (row.named || !rows[0].named)).flatMap(row => row.bars),
            (/** @type {Bar} */ bar) => bar.to - bar.from
        ) || HOUR;
    const span =
        usual > 1.5 * HOUR && period.to - period.from > 14 * DAY
            ? 7 * DAY
            : [DAY, DAY / 4, 3 * HOUR, HOUR].find(it => it < 160 * usual) || 100 * usual;
    if (deadlock && deadlock.since >= period.from) {
        const around = Math.min(span, Math.max(12 * usual, HOUR));
        return [deadlock.since - 0.7 * around, deadlock.since + 0.3 * around];
    }
    const start = span < DAY ? from : Math.max(period.from, Math.floor(from / DAY) * DAY);
    return to - from < 1.25 * span ? [from, to] : [start, start + span];
}

/**
 * The busiest rows, in their own order.
 * @param {Row[]} rows
 */
function busiest(rows) {
    const events = (/** @type {Row} */ row) => (row.profile || row.bars).length * (row.minor ? 0.001 : 1);
    const most =
        rows.length > MOST_ROWS
            ? Math.min(rows.filter(row => !row.minor).length + MOST_MINOR_ROWS, MOST_ROWS)
            : MOST_ROWS;
    const kept = new Set(
        rows
            .slice()
            .sort((a, b) => events(b) - events(a))
            .slice(0, most)
    );
    return rows.filter(row => kept.has(row));
}

/** @param {[string, string][]} entries each a fill and its meaning */
export function keyChart(entries) {
    let [x, y] = [0, 14];
    const marks = entries.map(([fill, name]) => {
        const text = fitText(name, 240, 11);
        const width = 36 + textWidth(text, 11);
        [x, y] = x + width > FULL ? [width, y + 17] : [x + width, y];
        return [
            svg("rect", {x: x - width, y: y - 9, width: 16, height: 10, fill}),
            label(x - width + 21, y, text, {"font-size": 11, "fill": MUTED}),
        ];
    });
    return chart(FULL, y + 8, "Key", marks);
}

class PlanChart {
    /** @param {Row[]} rows */
    constructor(rows) {
        this.rows = rows;
        this.view = new TimeView(firstView(rows), [LEFT, RIGHT], () => this.draw());
        this.colouring = Number(new Set(phases.map(COLOURINGS[0].indexOf)).size < 2);
        /** @type {Job | undefined} */
        this.followed = undefined;
        /** @type {Sheet[]} */
        this.sheets = [];
        this.filter = "";
        this.key = html("div");
        this.paper = html("div", {id: "plan-chart"});
        this.remark = note();
        this.journey = html("div", {class: "journey"});
        this.trains = html("select", {
            focus: () => this.listTrains(),
            change: () => this.follow(jobOf(Number(this.trains.value))),
        });
        this.listTrains();
        this.drawKey();
        this.arrange();
    }

    /** Makes the sheets anew, and keeps the view. */
    arrange() {
        const matching = this.rows.filter(row => `${row.name}\n${row.group}`.toLowerCase().includes(this.filter));
        const drawn = busiest(matching);
        this.sheets = paginate(drawn).map(rows => new Sheet(rows));
        refill(
            this.remark,
            matching.length > drawn.length &&
                `The ${drawn.length} busiest of ${number(matching.length)} rows are shown; “Rows” finds any other.`
        );
        refill(
            this.paper,
            this.sheets.map(sheet => {
                const find = (/** @type {MouseEvent} */ event) =>
                    sheet.find(pointerIn(sheet.element, event), this.view.x);
                sheet.element.addEventListener("click", event => {
                    const {bar} = find(event) || {bar: undefined};
                    this.follow(bar && trainOf(bar.job) !== this.followed ? trainOf(bar.job) : undefined);
                });
                return withTooltip(sheet.element, event => describePoint(find(event)));
            })
        );
        this.view.attach(this.charts());
    }

    charts() {
        return this.sheets.map(sheet => sheet.element);
    }

    draw() {
        const colourIndex = COLOURINGS[this.colouring].indexOf;
        const look = {x: this.view.x, colourIndex, followed: this.followed, deadlock};
        this.sheets.forEach(sheet => sheet.draw(look));
    }

    drawKey() {
        const {names, indexOf} = COLOURINGS[this.colouring];
        const used = [...new Set(phases.map(indexOf))]
            .filter(index => index >= 0)
            .sort((a, b) => a - b)
            .slice(0, MOST_KEYS);
        /** @type {[string, string][]} */
        const moving = phases.some(phase => phase.state === "move")
            ? [[deepFillColour(used[0]), "darker: moving"]]
            : [];
        refill(
            this.key,
            keyChart([
                ...used.map(index => /** @type {[string, string]} */ ([fillColour(index), names[index]])),
                ...moving,
                [HATCHED, "waiting"],
                [PALE, "standing"],
                [OUTAGE, "out of service"],
            ])
        );
    }

    /** Offers those that are in view. */
    listTrains() {
        const [from, to] = this.view.x.domain();
        const present = trains.filter(job => job.arrive < to && (job.leave === null || job.leave > from));
        const offered = new Set([...(this.followed ? [this.followed] : []), ...present.slice(0, MOST_OFFERED)]);
        const options = [
            html("option", {value: 0}, "nobody"),
            ...[...offered].map(job => html("option", {value: job.id}, jobName(job))),
        ];
        if (present.length > MOST_OFFERED)
            options.push(html("option", {disabled: ""}, `${present.length - MOST_OFFERED} more: zoom in, or use Find`));
        if (options.map(option => option.textContent).join("") !== this.trains.textContent)
            refill(this.trains, options);
        this.trains.value = String(this.followed ? this.followed.id : 0);
    }

    /** @param {Job | undefined} train @param {number} from where the table of its steps begins */
    follow(train, from = this.view.x.domain()[0]) {
        this.followed = train;
        if (this.trains.value !== String(train ? train.id : 0)) this.listTrains();
        refill(this.journey, train && journeyTable(train, from));
        this.draw();
    }

    /**
     * Brings a span of time into view, and follows a train there.
     * @param {Job | undefined} job @param {number} from @param {number} to
     */
    visit(job, from, to) {
        this.view.showAround(from, to);
        this.follow(job && trainOf(job), from);
    }

    save() {
        const span = this.view.caption.textContent;
        const title = `${modelTitle()}: plan-chart, ${span}, ${periodName}`;
        const heading = chart(FULL, 26, title, label(0, 16, title, {...BOLD, "font-size": 15}));
        saveSvg([heading, ...this.key.querySelectorAll("svg"), ...this.charts()], "plan-chart.svg");
    }

    rowControls() {
        const search = html("input", {
            type: "search",
            size: 8,
            input: () => {
                this.filter = search.value.trim().toLowerCase();
                this.arrange();
            },
        });
        const switches = html("input", {
            type: "checkbox",
            change: () => {
                this.rows = planRows(switches.checked);
                this.arrange();
            },
        });
        return [
            choice(
                "Colour",
                ["by flow", "by operation"],
                index => {
                    this.colouring = index;
                    this.drawKey();
                    this.draw();
                },
                this.colouring
            ),
            html("label", {}, "Follow ", this.trains),
            finder(
                "Find",
                () => trains,
                jobName,
                train => (train ? this.visit(train, train.arrive, train.leave || period.to) : this.follow(undefined))
            ),
            html("label", {}, "Rows ", search),
            inventory.pieces.some(piece => piece.kind === "switch") && html("label", {}, switches, " Switches"),
        ];
    }
}

/**
 * Goes to the plan-chart, and follows a job there over a span of time.
 * @param {Job} job @param {number} from @param {number} to
 */
export function showInPlan(job, from, to) {
    document.dispatchEvent(new CustomEvent("show-in-plan", {detail: {job, from, to}}));
}

/** @returns {import("../exhibit.js").Section | undefined} */
export function planSection() {
    const rows = period.to > period.from ? planRows(false) : [];
    if (!rows.length) return undefined;
    const plan = new PlanChart(rows);
    const figure = exhibit(
        [
            isPlan ? "The timetable, with each train as if alone: " : `Replication ${period.replication}, as it ran: `,
            plan.view.caption,
        ],
        controls(
            plan.view.controls(),
            gap(),
            button("Save SVG", () => plan.save())
        ),
        controls(plan.rowControls()),
        plan.key,
        plan.paper,
        plan.journey,
        plan.remark,
        note(
            `This report holds ${moment(period.from)} to ${moment(period.to)}. `,
            landmarks.deadlock &&
                `This replication locks up on ${moment(landmarks.deadlock.since)}. ` +
                    (deadlock ? "The jobs that wait for each other have a red outline. " : ""),
            period.omitted > 0 &&
                `${number(period.omitted)} unfinished jobs or occupations ` +
                    "are left out, so the longest queues are drawn too short. ",
            html("span", {class: "on-screen"}, `Point at a bar to see why it waited; click to follow it. ${ZOOM_HINT}`)
        )
    );
    figure.classList.add("long");
    document.addEventListener("show-in-plan", event => {
        const {job, from, to} = /** @type {CustomEvent} */ (event).detail;
        plan.visit(job, from, to);
        figure.scrollIntoView();
    });
    const waits = !isPlan && waitExhibits(({job, from, to}) => showInPlan(job, from, to));
    return {id: "plan", title: "Plan-chart", content: [figure, waits], newPage: true};
}
