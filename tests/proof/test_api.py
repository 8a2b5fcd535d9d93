from tests.proof.parsers import EXAMPLES, OPERATIONS
from tests.proof.probing import probe
from tests.web.serving import client_of


def test_no_generated_request_meets_a_fault_or_an_undescribed_reply(site):
    OPERATIONS["supply seed"].run(site.context, {})
    OPERATIONS["sales import"].run(site.context, {"file": EXAMPLES / "sales"})
    run = probe(site, "--phases=fuzzing", "--mode=all", "--seed=1", "--max-examples=3", "--no-shrink")
    assert run.returncode == 0, run.stdout + run.stderr


def test_an_upload_that_is_not_multipart_is_bad_input(site):
    with client_of(site) as client:
        for kind in ("multipart/form-data", "multipart/form-data; boundary=b"):
            assert client.post("/api/plant", content=b"order,item", headers={"content-type": kind}).status_code == 422
