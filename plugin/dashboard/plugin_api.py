"""Hermes mounts this router at /api/plugins/andon, behind its own authentication."""

from fastapi import APIRouter

from andon.faces.hermes.dashboard import routes

router = APIRouter(routes=routes())
