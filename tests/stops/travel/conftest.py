import pytest

from tests.stops.travel.machines import set_up


@pytest.fixture(params=["root", "team", "private"])
def machines(request, repo, remote, tmp_path):
    """A laptop on the branch `feature`, and the same person's desktop on main."""
    return set_up(repo, remote, tmp_path, request.param)


@pytest.fixture
def pair(repo, remote, tmp_path):
    return set_up(repo, remote, tmp_path, "root")
