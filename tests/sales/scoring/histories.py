"""Invented lead histories whose true chances are known."""

import hashlib

import numpy as np
import polars as pl

CODE_STYLES = {
    "hash": lambda number: hashlib.md5(str(number).encode()).hexdigest(),
    "number": lambda number: str(10_000 + number * 7919 % 89_989),
    "letters": lambda number: f"LP-{number * 7919 % 9973}",
}


def history(rows=4000, *, seed=0, rate=0.1, codes=300, style="hash", strength=1.0):
    """The leads, their outcomes and their true chances."""
    random = np.random.default_rng(seed)
    popularity = 1 / np.arange(2, codes + 2)
    page = random.choice(codes, rows, p=popularity / popularity.sum())
    source, day = random.integers(6, size=rows), random.integers(500, size=rows)
    staff = np.round(random.lognormal(3, 1.2, rows)) + 1
    signal = random.normal(0, 0.9, codes)[page] + np.linspace(-0.5, 0.5, 6)[source] + 0.35 * np.log(staff) + day / 600
    signal = strength * (signal - signal.mean())
    offsets = np.linspace(-9, 9, 181)
    offset = offsets[np.abs((1 / (1 + np.exp(-signal[:5000, None] - offsets))).mean(axis=0) - rate).argmin()]
    chances = 1 / (1 + np.exp(-signal - offset))
    spelled = np.array([CODE_STYLES[style](number) for number in range(codes)])
    leads = pl.DataFrame(
        {
            "id": [f"L{number}" for number in range(rows)],
            "email": [f"person{number}@firm{number % 900}.example" for number in range(rows)],
            "page": spelled[page],
            "source": np.array(["Fair", "Advert", "Search", "Mail", "Web form", "Referral"])[source],
            "staff": staff.astype(int),
            "created": np.datetime64("2024-01-01") + day,
            "region": random.choice(["North", "South", "East", "West"], rows),
            "noise": random.normal(size=rows).round(2),
        }
    ).cast(pl.String)
    return leads, random.random(rows) < chances, chances


def hidden(won, share=0.25):
    """The outcomes with the last of them blanked, and which those are."""
    is_open = np.arange(len(won)) >= len(won) * (1 - share)
    return pl.Series(won).set(pl.Series(is_open), None), is_open
