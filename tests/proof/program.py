"""`python -m tests.proof.program ...` is `andon ...` with the test desk added, and workers that poll more often.

Its far side is in the folder that FAR_SIDE names. It has each effect at once, and answers when `hold` is gone.
"""

import os
import time
from pathlib import Path

from andon import app
from andon.faces.cli import main
from andon.ledger import worker
from tests.ledger.workshop import Workshop

if __name__ == "__main__":
    far_side = Path(os.environ["FAR_SIDE"])
    shop = Workshop(far_side / "unused")

    def send(action):
        answer = shop.post.deliver(action)
        (far_side / f"sending-{os.getpid()}").touch()
        while (far_side / "hold").exists():
            time.sleep(0.02)
        return answer

    shop.post.send = send
    app.DESKS += (shop.desk,)
    app.CONNECTORS["post"] = lambda *_: shop.post
    worker.POLL_SECONDS = 0.3
    main()
