"""`/ops` through Hermes's real gateway, from senders whom Hermes lets in."""

import json
from contextlib import contextmanager
from itertools import count

from tests.hermes.host import HERE, PASSWORD
from tests.hermes.proposals import approver, real_proposal, status
from tests.hermes.scripted_model import FINISHED

ANN, BEN, STRANGER, SHUT_OUT = "1001", "1002", "2001", "3001"
PUBLIC_URL = "https://andon.example.com"


@contextmanager
def gateway(host):
    folder, numbers = host.folder / "chat", count()
    folder.mkdir()
    env = {"FAKECHAT_FOLDER": str(folder), "FAKECHAT_ALLOWED_USERS": f"{ANN},{BEN},{STRANGER}"}
    env["FAKECHAT_HOME_CHANNEL"] = "elsewhere"  # or Hermes would first ask for one
    with host.running("hermes", "gateway", "run", **env) as wait_for:

        def send(*messages, **sender):
            """All arrive together, each in a chat of its own."""
            chats = [folder / str(next(numbers)) for _ in messages]
            for chat, (user, text) in zip(chats, messages, strict=True):
                chat.write_text(json.dumps({"text": text, "from": {"user_id": user, "user_name": "Ann", **sender}}))
            for chat in chats:
                chat.rename(chat.with_suffix(".message"))
            wait_for(lambda: all(chat.with_suffix(".reply").exists() for chat in chats))
            return [chat.with_suffix(".reply").read_text() for chat in chats]

        yield send


def test_only_a_linked_sender_decides_real_work(bare_host, andon):
    host = bare_host
    host.add_plugin(HERE / "fake_platform", "platforms:\n  fakechat:\n    enabled: true\n")
    host.run("andon", "hermes", "install")
    id = real_proposal(andon)
    (host.workspace / "andon.toml").write_text(f'[web]\npublic_url = "{PUBLIC_URL}"\n')
    approve, link = f"/ops approve {id}", f"{PUBLIC_URL}/proposals/{id}"

    with gateway(host) as send:
        assert link in send((ANN, approve))[0]

        andon("people", "add", "Ann", "--password-stdin", typed=[PASSWORD])
        as_ann = "--as", "Ann", "--password-stdin"
        andon("people", "add", "Ben", "--role", "viewer", *as_ann, typed=[PASSWORD, PASSWORD])
        for name, user in (("Ann", ANN), ("Ben", BEN), ("Ann", SHUT_OUT)):
            andon("people", "link", name, f"fakechat:{user}", *as_ann, typed=[PASSWORD])

        # Ann's harmless command arrives among the others, and lends them nothing.
        stranger, listed, viewer, shut_out = send(
            (STRANGER, approve), (ANN, "/ops"), (BEN, approve), (SHUT_OUT, approve)
        )
        assert link in stranger
        assert f"andon people link NAME fakechat:{STRANGER}" in stranger
        assert id in listed
        assert "Ben has the role viewer" in viewer
        assert "pairing code" in shut_out
        assert link in send((STRANGER, f"/ops reject {id} no"))[0]
        assert link in send((ANN, approve), is_bot=True)[0]
        assert status(andon, id) == "pending"
        assert host.model.turns == []

        def on_anns_behalf():
            assert (yield "hbo_approve_action", {"actionId": id})["status"] == "awaiting_approval"

        host.model.play(on_anns_behalf())
        assert send((ANN, f"Approve {id} for me.")) == [FINISHED]
        host.model.check()
        assert status(andon, id) == "pending"

        assert f"Approved {id}" in send((ANN, approve))[0]
        assert (status(andon, id), approver(andon, id)) == ("approved", "Ann")
        assert andon("audit")["items"][-1]["face"] == "chat"
        assert not (host.workspace / "outbox").exists()

        assert "rejected" in send((ANN, f"/ops reject {id} the customer can wait"))[0]
        assert "the customer can wait" in andon("show", id)["note"]
