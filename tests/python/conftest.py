import hypothesis
import numpy as np
import pytest

import fftsmith

pytest.register_assert_rewrite("support")

# Seeded, and with nothing kept from one run for the next.
_FIXED = {
    "derandomize": True,
    "database": None,
    "deadline": None,
    "suppress_health_check": list(hypothesis.HealthCheck),
}
hypothesis.settings.register_profile("usual", max_examples=400, **_FIXED)
hypothesis.settings.register_profile("long", max_examples=20_000, **_FIXED)
hypothesis.settings.load_profile("usual")

# pocl takes a second for each kernel, and a background build would only hold up the exit.
fftsmith.set_defaults(effort="quick")


@pytest.fixture
def rng():
    return np.random.default_rng(17)


@pytest.fixture(params=["host", "queue"])
def place(request):
    from support import Place  # Once its assertions are to be rewritten

    return Place(request.param == "queue")
