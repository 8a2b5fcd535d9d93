import threading

import pytest

from andon.base.errors import AndonError
from andon.faces.web.work import Works
from andon.ledger.context import Context
from andon.ledger.pages import Go, Work


def test_fifty_approvals_run_beside_all_the_heavy_work_that_is_allowed():
    release, works = threading.Event(), Works(print)
    heavy = Work("Planning", lambda context: release.wait(60) and Go("/"))
    with Context() as context:
        started = [works.start(heavy, context) for _ in range(4)]
        with pytest.raises(AndonError, match="busy"):
            works.start(heavy, context)
        started += [works.start(heavy._replace(heavy=False), context) for _ in range(50)]
        release.set()
        assert all(each.ended.wait(60) and each.outcome == Go("/") for each in started)
