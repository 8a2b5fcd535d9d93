"""Answers about a line's shift: its target, its losses and what could be done."""

from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.loop import narrative
from andon.desks.fleet.loop.analysis import is_at_risk
from andon.desks.fleet.loop.figures import exact, percent
from andon.desks.fleet.loop.messages import BOTTLENECK, USUAL_TARGET
from andon.desks.fleet.loop.situation import Situation
from andon.desks.fleet.measures.bottleneck import bottleneck as activities
from andon.desks.fleet.questions import messages
from andon.desks.fleet.questions.replies import MOST_ROWS, Drawing, Reply, bars, column
from andon.desks.fleet.questions.understanding import Question


def forecast(situation: Situation, floor: Floor, question: Question) -> Reply:
    line, fan = situation.line, situation.fan
    named = {line.line, *question.lines} if question.machines or question.lines else None
    lines = [each for each in situation.lines if named is None or each.line in named]
    told = [narrative.progress(line), *[USUAL_TARGET()] * line.target_assumed, *narrative.outlook(line)]
    if len(lines) > 1:
        told.insert(0, messages.LINES_AT_RISK(count=sum(map(is_at_risk, lines)), total=len(lines)))
    chance = messages.WITH_UNIT(title=messages.CHANCE(), unit="%")
    columns = [messages.LINE(), column("good"), messages.TARGET(), messages.FORECAST(), chance]
    rows = [
        [
            each.line,
            exact(each.good) if each.heard else None,
            exact(each.target),
            exact(each.forecast),
            percent(each.chance),
        ]
        for each in lines
    ]
    titles = {"low": messages.LOW(), "middle": messages.FORECAST(), "high": messages.HIGH()}
    series = [(title, [exact(getattr(band, name)) for band in fan]) for name, title in titles.items()]
    drawing = Drawing("fan", messages.FORECAST(), "", [band.time for band in fan], series, line.target)
    return Reply(told, columns, rows, drawing if fan and line.minutes_remaining else None)


def losses(situation: Situation, floor: Floor, question: Question) -> Reply:
    told = [narrative.progress(situation.line), *narrative.summaries(situation)["explain"]]
    rows = [(narrative.loss_name(loss), exact(loss.units), exact(loss.minutes)) for loss in situation.losses]
    drawing = bars(messages.LOST(), "", [(name, units) for name, units, _ in rows[:MOST_ROWS] if units > 0])
    columns = [messages.CAUSE(), messages.LOST(), messages.MINUTES()]
    return Reply(told, columns, rows, drawing and drawing._replace(type="pareto"))


def bottleneck(situation: Situation, floor: Floor, question: Question) -> Reply:
    if situation.bottleneck is None:
        return Reply([messages.NO_BOTTLENECK(line=situation.line.line)])
    shares = {each.machine: percent(each.share) for each in activities(floor, floor.lines[situation.line.line])}
    columns = [messages.MACHINE(), messages.WITH_UNIT(title=messages.SHARE(), unit="%")]
    drawing = bars(messages.SHARE(), "%", dict(list(shares.items())[:MOST_ROWS]))
    return Reply([BOTTLENECK(machine=situation.bottleneck)], columns, list(shares.items()), drawing)


def options(situation: Situation, floor: Floor, question: Question) -> Reply:
    told = narrative.summaries(situation)["recommend" if question.intent == "recommend" else "evaluate"]
    every = situation.alternatives
    rows = [(each.title, exact(each.recovered) if each.feasible else None, each.rejection) for each in every]
    drawing = bars(messages.RECOVERED(), "", [(each.title, exact(each.recovered)) for each in every if each.feasible])
    columns = [messages.ACTION(), messages.RECOVERED(), messages.RULED_OUT()]
    return Reply([*told, messages.ONLY_ANSWERS()], columns, rows, drawing)
