import pytest

from tests.tools.agent import agent, andon  # noqa: F401
from tests.web.serving import browser, client, page, site  # noqa: F401


def specialist(name, description, body="Works carefully."):
    return f"---\nname: {name}\ndescription: {description}\n---\n\n{body}\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.fixture
def checkout(tmp_path):
    files = {
        "shop/shop-welder.md": specialist(
            "Welding Engineer", "Qualifies welds on steel frames.", "Inspect seams. " * 2000
        ),
        "shop/paint/painter.md": specialist("Paint Chemist", "Cures peeling powder coating."),
        "back-office/tax.md": specialist("Tax & Customs Adviser", "Classifies steel goods for import duty."),
    }
    return write(tmp_path / "crew", files)
