"""The net: three convolutions down to one vector for every four columns, residual blocks along the line, and CTC."""
import torch
from torch import nn
from torch.nn import functional

from alphabet import CLASSES, parts_of

STRIDE, WIDTH, BLOCKS, KERNEL = 4, 160, 4, 9


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.mix = nn.Conv2d(WIDTH, WIDTH, (1, KERNEL), padding=(0, KERNEL // 2), groups=WIDTH)
        self.norm, self.up, self.down = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)
        nn.init.zeros_(self.down.weight)
        with torch.no_grad():
            self.mix.weight[..., KERNEL // 2] += 0.5

    def forward(self, frames):
        mixed = self.mix(frames.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        return frames + self.down(functional.relu(self.up(self.norm(mixed))))


class Recogniser(nn.Module):
    """Takes ink from 0 to 1 as [lines, 1, 24, width], and gives logits as [lines, width / 4, classes]."""

    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(1, 32, 4, 2, 1), nn.ReLU(), nn.Conv2d(32, 64, 3, 2, 1), nn.ReLU(),
                                  nn.Conv2d(64, 96, 3, (2, 1), 1), nn.ReLU(), nn.Conv2d(96, WIDTH, (3, 1)))
        for layer in self.stem[::2]:
            nn.init.kaiming_normal_(layer.weight)
            nn.init.zeros_(layer.bias)
        self.blocks = nn.Sequential(nn.LayerNorm(WIDTH), *(Block() for _ in range(BLOCKS)), nn.LayerNorm(WIDTH))
        # A class's weights are the sum of its parts', so a rare letter learns from all with its base or its accent.
        parts = sorted({part for name in CLASSES for part in parts_of(name)})
        made_of = torch.zeros(len(CLASSES), len(parts))
        for row, name in enumerate(CLASSES):
            made_of[row, [parts.index(part) for part in parts_of(name)]] = 1
        self.register_buffer('made_of', made_of, persistent=False)
        self.parts = nn.Parameter(0.01 * torch.randn(len(parts), WIDTH))
        self.bias = nn.Parameter(torch.tensor([6.0] + [0.0] * (len(CLASSES) - 1)))

    def forward(self, ink):
        frames = self.blocks(self.stem(ink).permute(0, 2, 3, 1)).squeeze(1)
        return functional.linear(frames, self.made_of @ self.parts, self.bias)
