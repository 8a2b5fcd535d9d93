"""One machine, a minute at a time: it wears, slows, scraps, fails, changes over and loses its operator."""

from copy import copy

from andon.simulators.fleet.chance import Chance
from andon.simulators.fleet.layout import Station

State = tuple[str, str | None]  # and its reason

RUNNING: State = ("running", None)
SERVICE: State = ("planned", "service")
SERVICE_MINUTES = 20

# Each fault's mean minutes, most of which pass in waiting for a technician. A worn machine tends to the later ones.
FAULTS = {"jam": 6, "sensor_fault": 14, "tool_breakage": 25, "overheating": 40, "bearing_failure": 75}

_SERVICED_HEALTH = 0.98
_WORST_HEALTH = 0.05
_MINUTES_BETWEEN_ABSENCES = 260
# Grouping like orders stretches the runs between changeovers by this factor.
_GROUPED_RUNS = 2.5


class Machine:
    def __init__(self, station: Station, line: str, index: int, seed: int) -> None:
        self.station, self.line, self.index = station, line, index
        self._chance = chance = Chance(seed, station.id)
        self.health = chance.between("build", 0.6, _SERVICED_HEALTH)
        self.wear_per_minute = chance.between("build", 0.004, 0.010) / 60
        self.best_performance = chance.between("build", 0.88, 0.92)
        self.best_scrap_share = chance.between("build", 0.002, 0.006)
        self._faults_per_minute = 1 / chance.between("build", 1100, 1900)
        self.state: State = ("idle", None)
        self.since = self.stop_minutes = self.run_minutes = self.good = self.scrap = 0
        self.minutes_since_service = round((_SERVICED_HEALTH - self.health) / self.wear_per_minute)
        self.reported = (0, 0)
        self.ageing_per_minute = self._progress = 0.0
        self._to_fault, self._to_scrap = chance.wait("fault"), chance.wait("scrap")
        self._to_absence = chance.wait("absence", _MINUTES_BETWEEN_ABSENCES)
        self._to_changeover = chance.between("changeover", 0, 160)
        self.begin_shift()

    def begin_shift(self) -> None:
        self.speed, self.extra_operator = 1.0, False
        self.before_shift = (self.good, self.scrap)
        self.shift_minutes: dict[str, int] = {}
        self._crew_pace = self._chance.between("crew", 0.97, 1.01)

    def twin(self) -> "Machine":
        twin = copy(self)
        twin._chance, twin.shift_minutes = copy(self._chance), dict(self.shift_minutes)
        return twin

    @property
    def pieces_per_minute(self) -> float:
        performance = self.best_performance * self._crew_pace * (1 - 0.5 * (1 - self.health) ** 2)
        return 60 / self.station.ideal_cycle_seconds * performance * self.speed

    def run(self, at_most: float, grouped: bool) -> tuple[int, int]:
        """Works for a minute. Gives the pieces that it took in, and the good ones among them."""
        worn = (1 - self.health) ** 2
        # Speed costs a sound machine little, and a worn one dearly.
        strain = 1 + max(self.speed - 1, 0) * (2 + 70 * worn)
        self._progress += self.pieces_per_minute
        made = int(min(self._progress, at_most))
        self._progress %= 1
        self._to_scrap -= made * self.best_scrap_share * (1 + 18 * worn) * strain
        scrap = 0
        while self._to_scrap < 0 and scrap < made:
            scrap += 1
            self._to_scrap += self._chance.wait("scrap")
        self.good += made - scrap
        self.scrap += scrap
        self.run_minutes += 1
        self.minutes_since_service += 1
        self.health = max(self.health - self.wear_per_minute * strain - self.ageing_per_minute, _WORST_HEALTH)
        self._to_fault -= self._faults_per_minute * (1 + 14 * worn) * strain
        self._to_changeover -= 1 / _GROUPED_RUNS if grouped else 1
        self._to_absence -= 1
        return made, made - scrap

    def interruption(self) -> State | None:
        """Begins the stop that has fallen due, if one has."""
        chance = self._chance
        if self._to_fault < 0:
            self._to_fault = chance.wait("fault")
            severity = chance.between("severity") ** (0.5 + 1.5 * self.health)
            reason = list(FAULTS)[int(severity * len(FAULTS))]
            self.stop_minutes = round(FAULTS[reason] * (0.4 + chance.wait("repair", 0.6)))
            return "down", reason
        if self._to_changeover < 0:
            self._to_changeover = chance.between("changeover", 120, 200)
            self.stop_minutes = round(chance.between("setup", 7, 13) / (2 if self.extra_operator else 1))
            return "setup", "changeover"
        if self._to_absence < 0:
            self._to_absence = chance.wait("absence", _MINUTES_BETWEEN_ABSENCES)
            minutes = round(chance.between("absent", 3, 14))
            if not self.extra_operator:
                self.stop_minutes = minutes
                return "idle", "no_operator"
        return None

    def service(self) -> None:
        self.health, self.stop_minutes = _SERVICED_HEALTH, SERVICE_MINUTES
        self.minutes_since_service, self.ageing_per_minute = 0, 0
