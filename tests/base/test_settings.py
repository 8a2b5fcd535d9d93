from dataclasses import dataclass

import pytest

from andon.base.errors import AndonError
from andon.base.settings import find_data_dir, load_settings


@dataclass
class Mail:
    sender: str = "nobody"
    cap: int = 100


def settings_from(folder, text):
    (folder / "andon.toml").write_bytes(text.encode())
    return load_settings(folder)


def test_the_option_outranks_the_environment_which_outranks_the_file(tmp_path, data_dir, monkeypatch):
    assert (find_data_dir(), find_data_dir(tmp_path)) == (data_dir, tmp_path)
    assert load_settings(data_dir).lease_seconds == 60
    assert settings_from(tmp_path, "lease_seconds = 5").lease_seconds == 5
    monkeypatch.setenv("ANDON_LEASE_SECONDS", "0.5")
    assert load_settings(tmp_path).lease_seconds == 0.5


def test_a_section_is_read_as_notepad_saves_it(tmp_path):
    settings = settings_from(tmp_path, '\ufeff[mail]\r\nsender = "ann"\r\n')
    assert (settings.section("mail", Mail), settings.section("absent", Mail)) == (Mail("ann"), Mail())


def test_every_fault_in_a_section_is_named_without_its_value(tmp_path):
    with pytest.raises(AndonError, match=r"(?s)mail\.cap.*mail\.sendr") as refusal:
        settings_from(tmp_path, '[mail]\ncap = "secret"\nsendr = "secret"').section("mail", Mail)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("a = ", "andon.toml"),
        ("databse_url = 'x'", "databse_url"),
        ("lease_seconds = 0", "lease"),
        ("lease_seconds = nan", "lease"),
    ],
)
def test_bad_settings_are_refused_by_name(tmp_path, text, named):
    with pytest.raises(AndonError, match=named):
        settings_from(tmp_path, text)
