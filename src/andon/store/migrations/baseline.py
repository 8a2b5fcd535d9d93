"""Writes what the migrations make of an empty SQLite store as one script: python -m andon.store.migrations.baseline"""

from sqlalchemy import create_engine

from andon.store import migrations

_HEADING = "-- Written by `make baseline` from the migrations. Change those, not this."
# The only value that differs from one new store to the next.
_WORKSPACE_ID = "UPDATE workspace SET id = lower(hex(randomblob(6)))"


def statements() -> list[str]:
    engine = create_engine("sqlite://")
    with engine.begin() as db:
        migrations.run_alembic(db)
        db.exec_driver_sql("UPDATE workspace SET id = ''")
        made = db.exec_driver_sql("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY rowid").scalars().all()
        dump = db.connection.dbapi_connection.iterdump()  # type: ignore[union-attr]
        rows = [line.removesuffix(";") for line in dump if line.startswith("INSERT")]
    engine.dispose()
    return [" ".join(each.split()) for each in (*made, *rows, _WORKSPACE_ID)]


if __name__ == "__main__":
    migrations.BASELINE.write_text("".join(f"{line}\n" for line in (_HEADING, *(f"{each};" for each in statements()))))
