"""Large values, such as weights, that travel to each worker once however many tasks name them."""

import io
import pickle
from collections.abc import Callable, Collection
from typing import Any, Generic, TypeVar
from uuid import uuid4

from alphago.imports import allow, allowed

T = TypeVar("T")


class Shared(Generic[T]):
    """A handle to put in tasks. The workers free their copies after the driver has dropped it."""

    def __init__(self, value: T, key: str | None = None) -> None:
        self._value = value
        self.key = key or uuid4().hex

    def get(self) -> T:
        """The value. In any one process it is always the same object, so it may keep a cache."""
        return self._value


def pack(value: object) -> tuple[bytes, dict[str, Shared[Any]]]:
    """Pickle `value` with only keys in the place of shared values, and return those beside it."""
    named: dict[str, Shared[Any]] = {}

    class Packer(pickle.Pickler):
        def persistent_id(self, part: object) -> str | None:
            return named.setdefault(part.key, part).key if isinstance(part, Shared) else None

    buffer = io.BytesIO()
    Packer(buffer, pickle.HIGHEST_PROTOCOL).dump((allowed(), value))
    found = named.copy()
    named.clear()  # The class lingers until the collector runs, and must keep no value alive.
    return buffer.getvalue(), found


def parcels(named: dict[str, Shared[Any]], sent: Collection[str]) -> dict[str, bytes]:
    """The packed values that `named` needs and that were not yet `sent`, nested ones included."""
    packed = {}
    for key, shared in named.items():
        if key not in sent:
            packed[key], nested = pack(shared.get())
            packed |= parcels(nested, {*sent, *packed})
    return packed


class Store:
    """A worker's copies of the shared values."""

    def __init__(self) -> None:
        self._copies: dict[str, Shared[Any]] = {}

    def keep_only(self, keys: Collection[str]) -> None:
        """Free every other copy."""
        self._copies = {key: copy for key, copy in self._copies.items() if key in keys}

    def unpack(self, packed: bytes, fetch: Callable[[str], bytes]) -> Any:
        """Undo `pack`. `fetch` gives the parcel of a value that the store does not have yet."""

        def copy_of(key: str) -> Shared[Any]:
            if key not in self._copies:
                self._copies[key] = Shared(self.unpack(fetch(key), fetch), key)
            return self._copies[key]

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, key: str) -> Shared[Any]:
                return copy_of(key)

        names, value = Unpacker(io.BytesIO(packed)).load()
        allow(*names)  # What the driver's user allowed.
        return value
