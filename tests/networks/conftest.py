import pytest

from alphago.core import allow_avx512


@pytest.fixture
def with_and_without_avx512():
    if not allow_avx512(True):
        pytest.skip("the processor has no AVX-512")

    def both(compute):
        wide = compute()
        assert not allow_avx512(False)
        return wide, compute()

    yield both
    allow_avx512(True)
