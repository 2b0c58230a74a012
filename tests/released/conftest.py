import shutil

import pytest
from release import RELEASE


@pytest.fixture(autouse=True)
def users_folder(cleave, tmp_path):
    """The tests work on a copy of the stored files, since some of them save."""
    shutil.copytree(RELEASE / "files", tmp_path, dirs_exist_ok=True)
