"""The rules for jobs: routings, machines, calendars and released work."""

from collections import defaultdict

from andon.base.working_time import HOUR
from andon.desks.supply.checking import messages
from andon.desks.supply.checking.inspection import Account, Inspection
from andon.desks.supply.checking.written import SPARE_SECONDS, SPARE_UNITS, Job
from andon.desks.supply.plant.model import NONE, Source


class Making:
    def __init__(self, inspection: Inspection) -> None:
        self._inspection = inspection
        self._plant = plant = inspection.plant
        self._routings: defaultdict[int, list[int]] = defaultdict(list)
        for step, item in enumerate(plant.steps.item.tolist()):
            self._routings[item].append(step)
        self._queues: defaultdict[int, Account] = defaultdict(Account)  # part-made units ahead of each step
        self._bookings: defaultdict[tuple[int, float], list[Job]] = defaultdict(list)
        self._awaiting_material: defaultdict[tuple[str, int], float] = defaultdict(float)
        self._made_for: defaultdict[tuple[str, int], float] = defaultdict(float)
        self.subcontracted_value = 0.0

    def receive_released_work(self) -> None:
        plant, work = self._plant, self._plant.work_orders
        for row, item in enumerate(work.item.tolist()):
            quantity = float(work.quantity[row])
            if work.material_issued[row]:
                self._inspection.stock[item].receive(max(plant.now, float(work.finishes[row])), quantity)
            else:
                self._awaiting_material[work.id[row], item] += quantity

    def run(self, job: Job) -> None:
        inspection, plant = self._inspection, self._plant
        item = inspection.admit(job, job.start)
        if item is None:
            return
        if plant.items.source[item] != Source.MAKE or not (plant.items.has_bom[item] or self._routings[item]):
            inspection.flag(job, messages.NOT_MADE, item=job.item)
        if job.work_order and (job.work_order, item) not in self._awaiting_material:
            inspection.flag(job, messages.UNKNOWN_WORK_ORDER, work_order=job.work_order, item=job.item)
        routing = self._routings[item]
        if not routing:
            self._require_time(job, float(plant.items.lead_seconds[item]))
            inspection.issue_components(item, job.start, job.quantity)
            self._complete(job, item, job.end)
        elif (step := self._step_meant(job, routing)) is None:
            inspection.flag(job, messages.UNKNOWN_STEP, item=job.item)
        else:
            self._perform(job, step)
            if step == routing[0]:
                inspection.issue_components(item, job.start, job.quantity)
            else:
                self._queues[step].issue(job.start, job.quantity)
            rested = job.end + float(plant.steps.wait_seconds[step])
            if step == routing[-1]:
                self._complete(job, item, rested)
            else:
                self._queues[step + 1].receive(rested, job.quantity)

    def close(self, obtainable: frozenset[int]) -> None:
        """Applies the rules that span jobs."""
        self._one_job_at_a_time()
        self._steps_in_order()
        for (name, item), wanted in self._awaiting_material.items():
            made = self._made_for[name, item]
            if made < wanted - SPARE_UNITS and item in obtainable:
                self._inspection.breaches.append(
                    messages.WORK_NOT_DONE(work_order=name, item=self._plant.items.id[item], wanted=wanted, made=made)
                )

    def _step_meant(self, job: Job, routing: list[int]) -> int | None:
        steps, centres = self._plant.steps, self._plant.centres
        for step in routing:
            centre = "" if steps.centre[step] == NONE else centres.id[steps.centre[step]]
            if job.work_center == centre and (len(routing) == 1 or job.step == steps.step[step]):
                return step
        return None

    def _perform(self, job: Job, step: int) -> None:
        steps, centres = self._plant.steps, self._plant.centres
        centre = int(steps.centre[step])
        if centre == NONE:
            self._require_time(job, float(steps.lead_seconds[step]))
            self.subcontracted_value += job.quantity * float(steps.unit_price[step])
            return
        machine, machines = 1 if job.machine is None else job.machine, int(centres.machines[centre])
        if machine % 1 or not 1 <= machine <= machines:
            self._inspection.flag(job, messages.UNKNOWN_MACHINE, centre=job.work_center, machines=machines)
        seconds = float(steps.setup_seconds[step] + job.quantity * steps.run_seconds[step])
        self._require_time(job, seconds, int(centres.calendar[centre]))
        if job.end > job.start:
            self._bookings[centre, machine].append(job)

    def _require_time(self, job: Job, seconds: float, calendar: int = NONE) -> None:
        diary = self._inspection.diaries.get(calendar)
        if job.end - job.start < seconds - SPARE_SECONDS or (diary and not diary.offers(seconds, job.start, job.end)):
            self._inspection.flag(job, messages.TOO_SHORT, hours=round(seconds / HOUR, 3))

    def _complete(self, job: Job, item: int, instant: float) -> None:
        self._inspection.stock[item].receive(instant, job.quantity)
        self._made_for[job.work_order, item] += job.quantity

    def _one_job_at_a_time(self) -> None:
        for (_, machine), jobs in self._bookings.items():
            holder, *rest = sorted(jobs, key=lambda job: (job.start, job.end))
            for job in rest:
                if job.start < holder.end - SPARE_SECONDS:
                    self._inspection.flag(
                        job, messages.DOUBLE_BOOKED, machine=machine, centre=job.work_center, other=holder.row
                    )
                if job.end > holder.end:
                    holder = job

    def _steps_in_order(self) -> None:
        plant, breaches = self._plant, self._inspection.breaches
        for step, queue in self._queues.items():
            item, name = plant.items.id[plant.steps.item[step]], plant.steps.step[step]
            overdrawn, left = queue.audit()
            if overdrawn:
                breaches.append(messages.STEP_TOO_EARLY(item=item, step=name, time=plant.moment(overdrawn[0])))
            if left > SPARE_UNITS:
                breaches.append(messages.UNFINISHED(item=item, step=name, quantity=left))
