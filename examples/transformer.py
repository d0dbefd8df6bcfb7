"""A small transformer in place of the residual trunk, and one more head beside the usual ones.

alphago pipeline runs/transformer --config demo --set network.architecture=transformer:Transformer
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss


class Transformer(nn.Module):
    """Each point is a token. It returns a trunk, on which alphago puts its heads."""

    def __init__(self, planes: int, blocks: int, channels: int) -> None:
        super().__init__()
        self.embed = nn.Conv2d(planes, channels, 3, padding=1)
        self.rows, self.columns = (nn.Parameter(0.1 * torch.randn(19, channels)) for _ in range(2))
        layer = nn.TransformerEncoderLayer(channels, 2, 2 * channels, dropout=0, batch_first=True)
        self.layers = nn.TransformerEncoder(layer, blocks)

    def forward(self, planes: Tensor) -> Tensor:
        size = planes.shape[-1]
        tokens = (
            self.embed(planes).permute(0, 2, 3, 1) + self.rows[:size, None] + self.columns[:size]
        )
        return self.layers(tokens.flatten(1, 2)).reshape(tokens.shape).permute(0, 3, 1, 2)


class Captures(nn.Module):
    """Foretells which stones will be lost. Add it with --set network.heads=transformer:Captures."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.guess = nn.Conv2d(channels, 1, 1)

    def forward(self, outputs: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
        stones = (batch["planes"][:, 0] - batch["planes"][:, 1]).flatten(1)
        is_lost = (stones * batch["ownership"] < 0).float()
        return mse_loss(self.guess(outputs["trunk"]).flatten(1).sigmoid().float(), is_lost)
