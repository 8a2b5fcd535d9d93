from tests.web.serving import site  # noqa: F401
