"""The HTTP API, derived from the operation declarations."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from andon.base.encoding import to_json
from andon.base.errors import Fault, InputError
from andon.base.forms import typed_inputs
from andon.base.operations import Access, AnyOperation, Parameter
from andon.faces.web import bodies
from andon.faces.web.callers import admit, identify
from andon.faces.web.room import Room
from andon.ledger.context import Context
from andon.ledger.operations import OPERATIONS as LEDGER_OPERATIONS

DEFAULT_LIMIT, HIGHEST_LIMIT = 100, 1000


class Endpoint:
    """An operation as HTTP offers it. A path that it reads is an upload, and one that it writes is not offered."""

    def __init__(self, operation: AnyOperation[Context]) -> None:
        self.operation = operation
        self.method, _, path = str(operation.route).partition(" ")
        self.path = f"/api{path}"
        offered = [each for each in operation.parameters if not each.input.writes]
        self.upload = next((each for each in offered if each.is_path), None)
        self.in_path = {each.name: each for each in offered if f"{{{each.name}}}" in path}
        self.others: dict[str, Parameter] = {
            each.input.alias or each.name: each
            for each in offered
            if not each.is_path and each.name not in self.in_path
        }
        if self.method == "GET" and operation.access is not Access.READ:
            raise ValueError(f"{operation.name!r} changes the workspace, so it cannot be a GET")

    async def inputs(self, request: Request, cleanup: ExitStack) -> dict[str, Any]:
        inputs = typed_inputs(self.in_path, request.path_params, as_text=False)
        if self.method == "GET":
            query = {key: request.query_params.getlist(key) for key in request.query_params}
            return inputs | _paged(self.others, typed_inputs(self.others, query, as_text=True))
        if self.upload and bodies.is_upload(request):
            fields, folder = await bodies.read_upload(request, cleanup)
            inputs |= typed_inputs(self.others, fields, as_text=True)
            if files := list(folder.iterdir()):
                inputs[self.upload.name] = files[0] if [each.suffix.lower() for each in files] == [".xlsx"] else folder
        else:
            inputs |= typed_inputs(self.others, await bodies.read_json(request), as_text=False)
        if self.upload and self.upload.required and self.upload.name not in inputs:
            raise InputError([Fault(f"Send the files as multipart/form-data, each named {self.upload.name}")])
        return inputs


def endpoints(context: Context) -> list[Endpoint]:
    declared: Iterable[AnyOperation[Context]] = (
        *(each for desk in context.desks.values() for each in desk.operations),
        *LEDGER_OPERATIONS,
    )
    return [Endpoint(each) for each in declared if each.route]


def routes(room: Room) -> list[Route]:
    offered = endpoints(room.context)

    def health(request: Request) -> Response:
        admit(room, request, identify(room, request, accept_token=True), Access.READ)
        return JSONResponse({"ok": True, "status": "ok"})

    def description(request: Request) -> Response:
        from andon.faces.web.openapi import document

        admit(room, request, identify(room, request, accept_token=True), Access.READ)
        return JSONResponse(document(offered, request.scope.get("root_path", "")))

    return [
        Route("/api/health", health),
        Route("/api/openapi.json", description),
        *(Route(each.path, _responder(room, each), methods=[each.method]) for each in offered),
    ]


def _responder(room: Room, endpoint: Endpoint) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        visitor = await run_in_threadpool(identify, room, request, accept_token=True)
        admit(room, request, visitor, endpoint.operation.access)
        with ExitStack() as cleanup:
            inputs = await endpoint.inputs(request, cleanup)
            body = await run_in_threadpool(lambda: to_json(endpoint.operation.run(visitor.context, inputs)))
        headers = {"x-andon-warnings": to_json(visitor.warnings[:10])} if visitor.warnings else None
        return Response(body, headers=headers, media_type="application/json")

    return respond


def _paged(parameters: dict[str, Parameter], inputs: dict[str, Any]) -> dict[str, Any]:
    """A terminal may ask for a whole list. A request may not."""
    if "limit" not in parameters:
        return inputs
    limit = inputs.get("limit", parameters["limit"].default or DEFAULT_LIMIT)
    if limit > HIGHEST_LIMIT:
        raise InputError([Fault(f"The value for limit must be at most {HIGHEST_LIMIT:,}, not {limit}")])
    return inputs | {"limit": limit}
