"""Schemathesis at length, on the sample company: python -m benchmarks.api_fuzzing [OPTIONS OF `schemathesis run`]"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from andon import app
from andon.base.operations import Caller
from tests.proof.probing import probe
from tests.web.serving import patient_room, served

OPTIONS = ("--mode=all", "--phases=coverage,fuzzing", "--seed=2", "--max-examples=30", "--continue-on-failure")


def main() -> None:
    for name in [name for name in os.environ if name.startswith(("ANDON_", "IIOT_")) and name != "ANDON_DEBUG"]:
        del os.environ[name]  # so that no real store, feed or webhook is set up
    os.environ["HF_HUB_OFFLINE"] = "1"
    with TemporaryDirectory() as folder, app.open_context(Path(folder), Caller(warn=print)) as context:
        for desk in context.desks.values():
            if desk.demo:
                desk.demo(context)
        with served(patient_room(context)) as site:
            run = probe(site, *OPTIONS, *sys.argv[1:])
    print(run.stdout, run.stderr)
    sys.exit(run.returncode)


if __name__ == "__main__":
    main()
