"""What deliveries teach about suppliers, and what that means for a plan. Pure: no database and no clock.

    evidence    receipts and overdue orders to deliveries, each with its first promise
    spreads     one supplier's slips to a distribution
    patterns    cutoffs and weekday effects
    estimates   both together, and the time-ordered trial that an estimate must win
    backtest    the estimates, period by period, against the promise
    arrivals    estimates to sampled arrivals
    replay      a plan and sampled arrivals to each order's chance
    assurance   options with their chances, and the cheapest one that is sure enough

A slip is the days from a promise to its receipt. Times in the evidence are wall-clock seconds.
"""
