import pytest

from pyglmr.migrate import migrate


@pytest.fixture
def migrated(tmp_path):
    def translate(text, name="script.R", **options):
        (path := tmp_path / name).write_text(text, encoding="utf-8")
        return migrate(path, **options)

    return translate
