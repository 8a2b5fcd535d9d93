"""From a request for a page, or a submitted form, to its response.

The script is answered with a page, a file, or JSON that says where to go or why not.
"""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from andon.base.errors import AndonError
from andon.base.languages import Words
from andon.faces.web import bodies, refusals
from andon.faces.web.callers import admit, identify
from andon.faces.web.pages import PUBLIC
from andon.faces.web.pages.progress import outcome_of
from andon.faces.web.plain_words import plain
from andon.faces.web.rendering import Renderer
from andon.faces.web.room import Room
from andon.faces.web.visits import OwnVisit, language_of, sign_in_path
from andon.ledger.pages import Download, Go, Reply, Route, Show, Work

SCRIPT_HEADER = "X-Andon-Script"
_MOST_TOASTS = 4


class Responder:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._renderer = Renderer(room)

    def endpoint(self, route: Route) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            visitor = await run_in_threadpool(identify, self._room, request)
            asked = language_of(request), request.path_params, dict(request.query_params)
            visit = OwnVisit(*asked, {}, None, visitor.person, room=self._room, request=request, visitor=visitor)
            try:
                admit(self._room, request, visitor, route.access, public=route in PUBLIC)
                with ExitStack() as cleanup:
                    if route.uploads and bodies.is_upload(request):
                        fields, folder = await bodies.read_upload(request, cleanup)
                        visit = replace(visit, fields=fields, uploads=folder)
                    elif route.method == "POST":
                        visit = replace(visit, fields=await bodies.read_form(request))
                    return await run_in_threadpool(self._answer, route, visit, cleanup)
            except Exception as error:
                refusal = refusals.unexpected(error, self._room.context.caller.warn)
                return await run_in_threadpool(self._refuse, refusal, visit)

        return respond

    def _answer(self, route: Route, visit: OwnVisit, cleanup: ExitStack) -> Response:
        context = visit.visitor.context
        reply: Reply = route.handler(context, visit)
        if isinstance(reply, Work):
            running = self._room.works.start(reply, context, cleanup)
            ended = running.ended.wait(self._room.patience_seconds)
            reply = outcome_of(running, visit) if ended else Go(f"/work/{running.id}")
        response = self._response(reply, visit, visit.visitor.warnings)
        scope = visit.request.scope
        secure = scope["scheme"] == "https" or visit.request.headers.get("origin", "").startswith("https:")
        for name, (value, seconds) in visit.cookies.items():
            path = scope.get("root_path") or "/"
            response.set_cookie(name, value, seconds, path=path, secure=secure, httponly=True, samesite="lax")
        return response

    def _response(self, reply: Show | Go | Download, visit: OwnVisit, warnings: Sequence[Words] = ()) -> Response:
        if isinstance(reply, Show):
            return Response(self._renderer.page(reply, visit), media_type="text/html")
        if isinstance(reply, Download):
            attached = {"content-disposition": f"attachment; filename*=UTF-8''{quote(reply.name, safe='')}"}
            return Response(reply.content, headers=attached, media_type="application/octet-stream")
        if visit.request.method != "POST" and SCRIPT_HEADER not in visit.request.headers:
            return RedirectResponse(visit.request.scope.get("root_path", "") + reply.path, 303)
        toasts = [plain(visit.language.say(each)) for each in (reply.toast, *warnings) if each]
        return JSONResponse({"go": reply.path, "toast": "\n".join(list(dict.fromkeys(toasts))[:_MOST_TOASTS])})

    def _refuse(self, error: AndonError, visit: OwnVisit) -> Response:
        title, lines = refusals.in_words(error, visit.language)
        posted, by_script = visit.request.method == "POST", SCRIPT_HEADER in visit.request.headers
        if error.code == "sign_in_required" and not posted:
            return self._response(Go(sign_in_path(visit.here.link())), visit)
        if posted:
            response: Response = JSONResponse({"refused": {"code": error.code, "title": title, "lines": lines}})
        else:
            response = self._response(Show("problem.html", title=title, lines=lines), visit)
        # To the script a refusal is an answer like any other, and a browser would log it as an error.
        response.status_code = 200 if by_script else refusals.status_of(error)
        return response
