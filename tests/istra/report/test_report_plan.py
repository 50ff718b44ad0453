"""The report of `istra plan`, on a station whose best plan follows by hand."""
from support.browser import write_model
from support.report_case import MARKUP, ReportCase

# The short train takes the only long track from 6:00 to 6:11, so the long train waits from 6:05 until then.
STATION = {
    "settings": "setting,value\nhorizon,8h\nreplications,1",
    "layout": """piece,kind,length,right,groups
                 west,boundary,,line,
                 line,track,900,w,
                 w,switch,30,long; short,
                 long,track,500,,platforms
                 short,track,200,,platforms""",
    "arrivals": f"""flow,label,operation,at,from,length
                    local,{MARKUP},enter,6:00,west,100
                    express,IC 7,enter,6:05,west,400""",
    "operations": "operation,move,duration,next\nenter,platforms,1,stop\nstop,,10,",
}

# For each chart, the texts that stand in each row.
ROWS = """
return [...document.querySelectorAll("#platform-chart svg.chart")].map(chart => {
    const texts = [...chart.querySelectorAll("text")]
        .map(it => [it.firstChild.textContent, it.getBoundingClientRect()]);
    const names = texts.filter(([text]) => arguments[0].includes(text));
    const gap = (a, b) => Math.abs(a.top + a.bottom - b.top - b.bottom);
    const rowOf = box => names.reduce((a, b) => (gap(b[1], box) < gap(a[1], box) ? b : a))[0];
    const trains = texts.filter(([text]) => arguments[1].includes(text));
    const trainsIn = name => trains.filter(it => rowOf(it[1]) === name).map(it => it[0]);
    return Object.fromEntries(names.map(([name]) => [name, trainsIn(name)]));
});
"""


class Plan(ReportCase):
    def test_the_platform_chart_before_and_after(self):
        self.report("plan", write_model(self.folder / "model", **STATION), "--minimize", "delay")
        headings, row = self.table_of("The plan")
        self.assertEqual(headings, ["Train", "Operation", "Track"])
        self.assertEqual(row[:2], [MARKUP, "enter"])
        before, after = self.browser.script(
            ROWS, ["line", "long", "short", "waiting elsewhere"], [MARKUP, "IC 7"]
        )
        self.assertEqual(before, {"long": [MARKUP, "IC 7"], "short": [], "waiting elsewhere": ["IC 7"]})
        self.assertEqual(after, {"long": ["IC 7"], "short": [MARKUP], "waiting elsewhere": []})

    def test_both_charts_follow_one_clock(self):
        self.report("plan", write_model(self.folder / "model", **STATION))
        first = self.browser.texts("#platform-chart .tick")
        self.browser.all("#study button[title='Zoom in']")[0].click()
        self.browser.settle()
        before, after = (self.browser.texts(f"#platform-chart > svg:nth-child({i}) .tick") for i in (1, 2))
        self.assertEqual(before, after)
        self.assertNotEqual(before + after, first)

    def test_a_model_with_no_layout_and_nothing_to_gain(self):
        self.report("plan", self.depot(), "--at", "service", "--budget", 20)
        self.assertIn("stays at", self.browser.text(".lead"))
        self.assertEqual(self.browser.script(ROWS, ["crew"], []), [{"crew": []}] * 2)
