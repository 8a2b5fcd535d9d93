"""What a person does on the supply pages."""

from playwright.sync_api import expect

from tests.web.serving import settled


def press(page, name):
    page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).first.click()
    settled(page)


def tab(page, name):
    page.locator(".tabs").get_by_role("link", name=name).click()
    settled(page)


def row(page, text):
    return page.locator("tbody tr", has_text=text).first


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value.suggested_filename, started.value.path()


def drop(page, folder):
    page.goto("/supply/data")
    page.set_input_files("input[type=file]", sorted(folder.iterdir()) if folder.is_dir() else folder)
    expect(page.locator("h1")).to_have_text("Check before importing")
    settled(page)
