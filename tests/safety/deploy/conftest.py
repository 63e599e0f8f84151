import pytest

from tests.safety.deploy.shop import TARGETS, Shop


@pytest.fixture
def shop(repo, tmp_path):
    """Two targets with a baseline each. Production is files beside the repo."""
    return Shop.open(repo, tmp_path, TARGETS)


@pytest.fixture
def shared(repo, remote, tmp_path):
    """The same, with the log on the remote."""
    shop = Shop.open(repo, tmp_path, TARGETS + "share_deploys: true\n")
    repo.git("push", "-q")
    return shop
