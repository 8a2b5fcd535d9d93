"""Invented three-shift factories that report piece counts alone, for scoring the shift forecasts."""

from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from andon.desks.fleet.logs.events import COUNTER, GOOD, Recorder
from andon.desks.fleet.logs.floor import Floor
from andon.desks.fleet.logs.layout import Layout, Weekly

START = datetime(2026, 1, 7, 6, tzinfo=UTC).timestamp()  # a Wednesday's first shift
SHIFTS = tuple(
    Weekly(name, tuple(range(7)), hour * 3600, (hour + 8) % 24 * 3600)
    for name, hour in (("early", 6), ("late", 14), ("night", 22))
)
SHIFT, DAY, WEEK = 480, 1440, 10_080  # minutes


@dataclass(frozen=True)
class Factory:
    """The calendar that it declares has neither its breaks nor its weekends."""

    machines: int
    cycle_seconds: tuple[float, float]
    run_minutes: float
    stop_minutes: float  # the median; `stop_spread` is the deviation of its logarithm
    stop_spread: float
    job_days: float  # each job is another product, with its own rate and reliability
    unattended: float = 0  # the share of stops at night that last until morning
    idle: float = 0.25  # the share of jobs after which there is no work for about a day
    drift: float = 0.003  # of the rate, each half hour
    breaks: bool = False
    weekends_off: bool = True
    every_minutes: int | None = 5  # None: a cumulative counter, read at irregular times


FACTORIES = {
    "Steady, unattended at night": Factory(8, (20, 120), 900, 8, 1.5, 3, unattended=0.3),
    "Long jobs, many short stops": Factory(9, (40, 100), 300, 4, 1.8, 4, unattended=0.15, drift=0.001),
    "Fast, with fixed breaks": Factory(6, (3, 20), 90, 5, 1.1, 1.5, drift=0.01, breaks=True),
    "Manual, irregular counter": Factory(5, (30, 300), 60, 10, 1.3, 1, drift=0.04, breaks=True, every_minutes=None),
    "A piece in 5 to 15 minutes": Factory(6, (300, 900), 500, 20, 1.5, 3, weekends_off=False),
    "Hourly counts": Factory(4, (2, 10), 45, 3, 1.3, 0.7, idle=0.05, weekends_off=False, every_minutes=60),
    "Three machines, often idle": Factory(3, (50, 80), 200, 5, 1.9, 2, unattended=0.4, idle=0.5, every_minutes=None),
}


def floor_of(factory: Factory, seed: int, days: int = 21) -> Floor:
    random, recorder, minutes = np.random.default_rng(seed), Recorder(), np.arange(days * DAY)
    for number in range(factory.machines):
        made = np.floor(np.cumsum(_rates(factory, random, minutes)))
        if factory.every_minutes:
            read = minutes[factory.every_minutes - 1 :: factory.every_minutes]
            channel, values = GOOD, np.diff(made[read], prepend=0)
        else:
            read = minutes[random.random(len(minutes)) < 0.12]
            channel, values = COUNTER, made[read]
        for minute, value in zip(read.tolist(), values.tolist(), strict=True):
            recorder.reading(f"M{number + 1}", START + 60 * (minute + 1), channel, value)
    return Floor(Layout(shifts=SHIFTS), recorder.events(), START + 60 * len(minutes))


def _rates(factory: Factory, random: np.random.Generator, minutes: np.ndarray) -> np.ndarray:
    """Pieces in each minute."""
    rates, began = np.zeros(len(minutes)), 0
    cycle, reliability = np.exp(random.uniform(*np.log(factory.cycle_seconds))), random.lognormal(0, 0.7)
    while began < len(minutes):
        ends = began + 60 + int(random.gamma(1.5, factory.job_days / 1.5) * DAY)
        rate, run = 60 / cycle * random.lognormal(0, 0.35), factory.run_minutes * reliability * random.lognormal(0, 0.6)
        while began < ends:
            stops = min(began + 1 + int(random.weibull(0.6) * run / 1.5), ends)
            rates[began:stops] = rate
            stop = random.lognormal(np.log(factory.stop_minutes), factory.stop_spread)
            if stops % DAY >= 2 * SHIFT and random.random() < factory.unattended:
                stop = max(stop, DAY - stops % DAY + random.uniform(0, 60))
            began = stops + 1 + int(stop)
        began = ends + int(
            random.lognormal(np.log(90), 0.7) + random.exponential(DAY) * (random.random() < factory.idle)
        )
    drift = np.convolve(random.normal(0, factory.drift, len(minutes) // 30 + 99), 0.95 ** np.arange(100), "valid")
    rates *= np.exp(drift[minutes // 30])
    if factory.breaks:
        rates[np.isin(minutes % SHIFT // 10, (12, 24, 25, 26, 47))] = 0
    for week in range(0, len(minutes), WEEK) if factory.weekends_off else ():
        closes = week + 3 * DAY + int(random.choice([-200, 0, 300, 360]) + random.normal(0, 40))
        rates[closes : week + 5 * DAY + int(random.exponential(45))] = 0
    return rates
