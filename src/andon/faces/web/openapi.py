"""The OpenAPI document of the HTTP API."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from datetime import time
from importlib.metadata import version
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from andon.base.encoding import to_json
from andon.base.errors import Fault
from andon.base.forms import choices_of
from andon.base.messages import Message
from andon.base.money import Money
from andon.base.operations import Access, Parameter
from andon.base.schemas import SCALARS, Schema, input_schema
from andon.faces.web.api import Endpoint
from andon.faces.web.callers import CSRF_HEADER

# As `base.encoding` writes them.
_SCALARS: dict[Any, Schema] = {
    **SCALARS,
    **dict.fromkeys((Message, time), SCALARS[str]),
    NoneType: {"type": "null"},
    Money: {"type": "integer", "description": "In minor units of the currency."},
}
_REFUSALS = {
    "401": "Sign in, or send a working API token.",
    "403": "The caller may not do this.",
    "404": "An id is unknown.",
    "409": "It has changed, or is not in a state that allows this.",
    "413": "The body is too large.",
    "422": "The input is bad, or has an unknown key.",
    "503": "The store cannot be used.",
}


def document(endpoints: Sequence[Endpoint], prefix: str = "") -> Schema:
    named: dict[str, Schema] = {}
    texts = {"code": _SCALARS[str], "message": _SCALARS[str], "faults": _schema(list[Fault], named)}
    named["Refusal"] = _object({"error": _object(texts, ["code", "message"])}, ["error"])
    healthy = _content("It is running.", _object({"ok": _SCALARS[bool], "status": _SCALARS[str]}, ["ok", "status"]))
    paths: dict[str, Schema] = {"/api/health": {"get": {"operationId": "health", "responses": {"200": healthy}}}}
    for endpoint in endpoints:
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = _operation(endpoint, named)
    schemes = {
        "token": {"type": "http", "scheme": "bearer", "description": "From `andon tokens add`. It never decides."},
        "page": {"type": "apiKey", "in": "header", "name": CSRF_HEADER, "description": "The token in any page."},
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Andon", "version": version("andon")},
        "servers": [{"url": prefix or "/"}],
        "paths": paths,
        "components": {"schemas": named, "securitySchemes": schemes},
    }


def _operation(endpoint: Endpoint, named: dict[str, Schema]) -> Schema:
    operation, reads = endpoint.operation, endpoint.method == "GET"
    placed = [("path", endpoint.in_path), *([("query", endpoint.others)] if reads else [])]
    refusals = {code: _content(text, {"$ref": "#/components/schemas/Refusal"}) for code, text in _REFUSALS.items()}
    refusals["400"] = {"description": "It is not sound HTTP, or its line and headers are too long."}
    tokens: list[Schema] = [] if operation.access is Access.DECIDE else [{"token": []}]
    described = {
        "operationId": operation.name.replace(" ", "_"),
        "summary": operation.summary,
        "description": operation.description,
        "parameters": [
            {"name": name, "in": place, "required": each.required, "schema": _input(each)}
            for place, parameters in placed
            for name, each in parameters.items()
        ],
        "security": [*tokens, {} if reads else {"page": []}],
        "responses": {"200": _content("Done.", _schema(operation.result_type, named)), **refusals},
    }
    return described if reads else described | {"requestBody": {"content": _bodies(endpoint)}}


def _bodies(endpoint: Endpoint) -> Schema:
    properties = {name: _input(each) for name, each in endpoint.others.items()}
    required = [name for name, each in endpoint.others.items() if each.required]
    closed = {"additionalProperties": False}
    bodies = {"application/json": {"schema": _object(properties, required) | closed}}
    if upload := endpoint.upload:
        files = {upload.name: {"type": "array", "items": {"type": "string", "format": "binary"}}}
        form = _object(properties | files, required + [upload.name] * upload.required) | closed
        return ({} if upload.required else bodies) | {"multipart/form-data": {"schema": form}}
    return bodies


def _input(parameter: Parameter) -> Schema:
    described, schema = parameter.input, input_schema(parameter)
    default = (
        "" if parameter.required or parameter.default in (None, ()) else f" Default: {to_json(parameter.default)}."
    )
    return schema | {"description": described.help + default}


def _schema(kind: Any, named: dict[str, Schema], bound: Mapping[Any, Any] = {}) -> Schema:
    kind = bound.get(kind, kind) if isinstance(kind, TypeVar) else kind
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if kind in _SCALARS:
        return _SCALARS[kind]
    if choices := choices_of(kind):
        return {"enum": list(choices)}
    if origin in (Union, UnionType):
        return {"anyOf": [_schema(each, named, bound) for each in arguments]}
    if origin in (dict, Mapping):
        return {"type": "object", "additionalProperties": _schema(arguments[1], named, bound)}
    if origin in (list, tuple, Sequence):
        return {"type": "array", "items": _schema(arguments[0], named, bound)}
    return _record(origin, arguments, named) if is_dataclass(origin) else {}


def _record(origin: Any, arguments: Sequence[Any], named: dict[str, Schema]) -> Schema:
    name = ".".join([origin.__module__.removeprefix("andon."), *(each.__name__ for each in (origin, *arguments))])
    if name not in named:
        named[name] = {}  # for a record that holds its own kind
        hints, bound = get_type_hints(origin), dict(zip(getattr(origin, "__parameters__", ()), arguments, strict=False))
        properties = {each.name: _schema(hints[each.name], named, bound) for each in fields(origin)}
        named[name] = _object(properties, list(properties)) | {"title": origin.__name__}
    return {"$ref": f"#/components/schemas/{name}"}


def _object(properties: Mapping[str, Schema], required: Sequence[str]) -> Schema:
    return {"type": "object", "properties": properties, "required": required}


def _content(description: str, schema: Schema) -> Schema:
    return {"description": description, "content": {"application/json": {"schema": schema}}}
