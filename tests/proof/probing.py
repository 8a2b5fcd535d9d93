"""Schemathesis against a control room of our own, on loopback."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import select

from andon.store import copying

# A schema cannot say which ids exist or which inputs go together, so a refusal of valid data is no fault.
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
_WORDS = ("demo", "sample", "stored", "\0", " ", "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00", "1e999")


def probe(site, *options):
    """The finished run. Ids from the store are mixed into the generated text, so that requests get past a 404."""
    with site.context.read() as tx:
        columns = [table.c.id for table in copying.tables(tx.db) if "id" in table.c]
        ids = [str(id) for column in columns for id in tx.db.scalars(select(column).order_by(column).limit(4))]
    settings = f"""
        dictionaries.ids.values = {json.dumps(ids)}
        dictionaries.words.values = {json.dumps([*ids, *_WORDS])}
        generation.dictionaries.string = {{dictionary = "words", probability = 0.3}}
        parameters."path.id" = {{dictionary = "ids", probability = 0.8}}
    """
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/api/openapi.json", f"--checks={CHECKS}"]
    command += [f"--header=X-Ops-CSRF: {site.room.csrf}", "--max-redirects=0", "--request-timeout=120"]
    command += ["--generation-database=none", "--suppress-health-check=all", "--warnings=off", *options]
    with TemporaryDirectory() as folder:
        Path(folder, "schemathesis.toml").write_text(settings)
        return subprocess.run(command, cwd=folder, env=os.environ | {"no_proxy": "*"}, capture_output=True, text=True)
