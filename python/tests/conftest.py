import signal

import pytest

import teem

# A job in a shell's background starts with Ctrl-C ignored, and some tests run until it comes.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def room():
    """Twenty people in a room with one door, from a plan in a file."""
    with open("room.wkt", "w") as plan:
        plan.write("POLYGON ((0 0, 10 0, 10 4, 12 4, 12 5.2, 10 5.2, 10 10, 0 10, 0 0))")
    people = {
        "plan": "room.wkt",
        "spare": 5,
        "exits": {"door": "POLYGON ((11.5 4, 12 4, 12 5.2, 11.5 5.2, 11.5 4))"},
        "goals": {"corner": {"position": [1, 9]}},
        "groups": {"all": {"count": 20, "area": "POLYGON ((1 1, 8 1, 8 6, 1 6, 1 1))"}},
    }
    return teem.Scene({"crowd": {"people": people}})
