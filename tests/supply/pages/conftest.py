from tests.web.serving import browser, client, page, site  # noqa: F401
