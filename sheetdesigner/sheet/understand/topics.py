"""The paper's 13 topics, told apart by the words on a sheet."""

from __future__ import annotations

import re

_CUES = {
    "Data and Task Logs": ("log record entry timestamp ticket status sample measure survey 记录"),
    "Financial Management and Forecasting": (
        "budget cost expense income revenue cash forecast invoice tax profit balance payment "
        "price amount account loan asset financ 金额 成本 费用 账 收入 支出 工资 売上"
    ),
    "Staff Scheduling and Shift Management": (
        "shift staff employee roster rota timesheet overtime attendance leave hours 员工 考勤 排班"
    ),
    "Performance and KPI Dashboards": (
        "kpi dashboard performance target metric sales growth actual score quota 销售"
    ),
    "Event Scheduling and Planning": (
        "event venue guest agenda speaker session wedding catering attendee rsvp"
    ),
    "Inventory and Asset Management": (
        "inventory stock sku warehouse reorder supplier quantity serial 库存 在庫"
    ),
    "Report and Publication Tracking": (
        "report publication author journal manuscript citation source edition doi"
    ),
    "Maintenance Scheduling": ("maintenance inspection repair equipment service technician downtime 维修"),
    "Marketing Campaign Tracking": ("campaign marketing click impression channel conversion lead audience"),
    "Project Scheduling": ("project milestone gantt phase deadline task sprint deliverable 项目"),
    "To-do Lists and Calendars": ("to-do todo calendar checklist done priority due reminder"),
    "Travel Itinerary and Planning": ("travel trip flight hotel itinerary departure arrival destination"),
    "Goal and Habit Tracking": ("goal habit streak workout exercise progress sleep meditation"),
}
TOPICS = tuple(_CUES)


def topic_of(heading: str, labels: str) -> str:
    """A cue in the sheet's name or title counts three times. Without any, it is a log."""

    def weight(topic: str) -> int:
        cues = [(" " if cue.isascii() else "") + cue for cue in _CUES[topic].split()]
        return sum(3 * (cue in heading) + (cue in labels) for cue in cues)

    heading, labels = (" " + re.sub(r"[^\w-]+", " ", text.lower()) for text in (heading, labels))
    return max(TOPICS, key=weight)
