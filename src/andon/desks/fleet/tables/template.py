"""The example that a user starts from: one morning of a press that feeds a welder."""

from pathlib import Path

from andon.base.tables.templates import example_sheets, write_template
from andon.desks.fleet.tables.specs import SETTING_VALUES, TABLES

_SETTINGS = {"company": "Example Brackets", "currency": "EUR", "timezone": "UTC"}
_ROWS = {
    "machines": """machine,line,ideal_cycle_seconds,target_per_shift,stage
        press,brackets,20,1050,1
        welder,brackets,24,950,2""",
    "shifts": """shift,days,start,end
        early,Mon-Fri,06:00,14:00
        late,Mon-Thu,14:00,22:00""",
    "breaks": """days,start,end
        Mon-Fri,10:00,10:30""",
    "closures": """start,end
        2026-04-03,2026-04-06""",
    "overtime": """start,end
        2026-03-07 06:00,2026-03-07 12:00""",
    "state_words": """word,state
        coil change,setup""",
    "states": """machine,time,state,reason
        press,2026-03-02 06:00,running,
        press,2026-03-02 07:40,coil change,
        press,2026-03-02 08:00,running,
        press,2026-03-02 11:10,down,die jammed
        press,2026-03-02 11:55,running,
        welder,2026-03-02 06:00,running,
        welder,2026-03-02 09:14,down,wire feed
        welder,2026-03-02 09:15,running,
        welder,2026-03-02 11:20,starved,
        welder,2026-03-02 11:58,running,""",
    "counts": """time,machine,good,counter,scrap
        2026-03-02 06:00,press,,65100,
        2026-03-02 08:00,press,,65365,3
        2026-03-02 10:00,press,,139,2
        2026-03-02 12:00,press,,256,9
        2026-03-02 14:00,press,,560,1
        2026-03-02 08:00,welder,258,,4
        2026-03-02 10:00,welder,262,,2
        2026-03-02 12:00,welder,112,,6
        2026-03-02 14:00,welder,266,,3""",
    "telemetry": """time,machine,health,temperature_c,vibration_mms
        2026-03-02 12:00,press,0.74,58,3.9
        2026-03-02 12:00,welder,0.93,41,1.2""",
    "services": """time,machine
        2026-02-27 13:00,welder""",
}
_ADVICE = (
    "Replace the example rows of every sheet with your own. Delete the sheets and columns that you do not need.",
    "Set timezone in settings, then run: andon fleet oee FILE",
)


def write_example(path: Path, *, overwrite: bool) -> tuple[str, ...]:
    sheets = example_sheets(TABLES, _ROWS, SETTING_VALUES, _SETTINGS)
    write_template(path, sheets, TABLES, SETTING_VALUES, _ADVICE, overwrite=overwrite)
    return tuple(sheets)
