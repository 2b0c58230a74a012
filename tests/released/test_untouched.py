"""A file that has been brought up to date no longer proves anything about the release."""

import hashlib

from release import RELEASE


def test_the_stored_files_are_as_the_release_left_them():
    sums = RELEASE.with_name(f"{RELEASE.name}.sha256").read_text()
    expected = {name: digest for digest, name in map(str.split, sums.splitlines())}
    assert expected == {
        path.relative_to(RELEASE).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in RELEASE.rglob("*")
        if path.is_file()
    }
