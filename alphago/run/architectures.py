"""The architectures that a configuration or a weights file may name. Asking loads no torch."""

from dataclasses import dataclass

from alphago.imports import NAMED

PATTERNS = "patterns"
"""What a weights file calls the rollout and tree policies, which are no network."""


@dataclass(frozen=True)
class Architecture:
    maker: str
    """`MODULE:NAME` of what makes the torch network from a Description."""
    has_every_head: bool = True
    """Whether one network gives policy, value and ownership, at any komi."""
    plays_any_size: bool = True


ARCHITECTURES = {
    "residual": Architecture("alphago.networks.residual:Residual"),
    "paper": Architecture(
        "alphago.networks.paper:paper_network", has_every_head=False, plays_any_size=False
    ),
}
_OWN = Architecture("alphago.networks.own:Own")


def architecture_of(name: str) -> Architecture | None:
    """One of ours by its name, or the user's own by MODULE:CLASS."""
    return _OWN if NAMED.fullmatch(name) else ARCHITECTURES.get(name)


def has_every_head(name: str) -> bool:
    return bool((found := architecture_of(name)) and found.has_every_head)
