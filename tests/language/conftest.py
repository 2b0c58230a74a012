import pytest


@pytest.fixture(params=["cpu", "gpu"])
def shape(request):
    return request.param
