"""The planner: a pure function from a plant and some choices to a plan. Start reading at `planner`.

A `draft` runs these in order, and `planner` then adds `buying`, `causes` and `findings`:

    netting     goals to jobs, and to needs for bought parts
    allotment   bought parts to jobs; `triage` decides who goes without
    splitting   jobs to smaller pieces
    network     pieces to tasks, linked
    dispatch    tasks to machines and times
    cover       shortages to rush purchases and pull-ins

A goal is an order line, a made item's safety stock or a released work order. Its turn is the time that stands for
its due date when things are shared out. A job makes one item, and a task is one stage of one piece of a job.
A need is a quantity that a job takes, and a lot is a quantity that becomes available at one time.

Two idioms recur. An item's needs, and its lots, are laid end to end on one axis of running totals, so that a binary
search tells which lot serves which need (see `balance`). And `np.append(values, default)[rows]` gives `default`
where a row is `NONE`, which is -1.
"""
