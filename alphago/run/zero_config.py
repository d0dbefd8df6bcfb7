"""The settings of the Zero loop."""

from alphago.run.settings import Settings


class ZeroConfig(Settings):
    """The group `zero`."""
