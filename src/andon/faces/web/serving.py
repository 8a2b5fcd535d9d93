"""Running the control room as a server of its own."""

import socket
import threading
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from andon.base.errors import AndonError, ForbiddenError
from andon.faces.served import Served
from andon.faces.stopping import until_stopped
from andon.faces.web.application import application
from andon.faces.web.guards import Exposure
from andon.faces.web.room import Room
from andon.ledger import people, worker, workspace
from andon.ledger.address import DEFAULT_PORT, public_url
from andon.ledger.context import Context
from andon.ledger.pages import Work


def serve(
    context: Context, host: str, port: int | None, *, open_browser: bool, opening: Work | None = None, jobs: bool = True
) -> Served:
    """Today shows the progress of `opening` until it has ended."""
    room = Room(context, Exposure.of(host, public_url(context.settings)))
    with context.read() as tx:
        workspace.refuse_if_moved(tx.db)
        if room.exposure.private and not people.anyone_enrolled(tx):
            raise ForbiddenError(
                "Beyond this machine everyone must sign in, and nobody is enrolled. Run `andon people add NAME` first.",
                code="enrolment_required",
            )
    with listen(host, port) as listener:
        if opening:
            room.opening = room.works.start(opening, context)
        return run(room, listener, open_browser, jobs=jobs)


def listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(AndonError):
            return listen(host, DEFAULT_PORT)
    try:
        listener = socket.create_server((host, port or 0), family=family)
    except (OSError, UnicodeError) as error:
        raise AndonError(f"Andon cannot listen on {host}: {error}. Choose another --port or --host.") from None
    # Accepted sockets inherit this. Without it, each reply's body waits some 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(room: Room) -> uvicorn.Server:
    return server_of(application(room))


def server_of(app: ASGIApp) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            app,
            http="h11",
            ws="none",
            loop="asyncio",
            lifespan="off",
            log_level="error",
            server_header=False,
            timeout_graceful_shutdown=5,
        )
    )


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def run(room: Room, listener: socket.socket, open_browser: bool, *, jobs: bool = True) -> Served:
    url = f"{address_of(listener)}/"
    room.context.caller.warn(f"The control room is at {url} until you press Ctrl-C.")
    if open_browser:
        import webbrowser

        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    stop = threading.Event()

    def prepare() -> None:
        while not stop.wait(worker.POLL_SECONDS):
            if not room.is_opening:
                room.prepare()

    def run_jobs() -> None:
        worker.keep_running(room.context, stop, ready=lambda: not room.is_opening)

    with worker.in_threads(stop, prepare, *[run_jobs] * jobs), until_stopped():
        server_for(room).run([listener])
    return Served(url)
