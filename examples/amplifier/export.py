"""Writes amplifier.hlo, and in expected.txt what PyTorch makes of a whole signal at once.

The network has the form of a neural guitar amplifier, but random weights.
"""

from pathlib import Path

import hlo2cpp
import numpy as np
import torch
from torch import nn

CHANNELS, FRAMES = 6, 1024
HERE = Path(__file__).parent


class CausalConvolution(nn.Conv1d):
    """It remembers as much of its input as its first output reaches back to."""

    def __init__(self, inputs: int, outputs: int, dilation: int) -> None:
        super().__init__(inputs, outputs, kernel_size=3, dilation=dilation)
        self.register_buffer("history", torch.zeros(1, inputs, 2 * dilation))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        joined = torch.cat([self.history, x], dim=2)
        self.history: torch.Tensor = joined[:, :, x.shape[2] :]
        return torch.tanh(super().forward(joined))


class Amplifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.near = CausalConvolution(1, CHANNELS, dilation=1)
        self.far = CausalConvolution(CHANNELS, CHANNELS, dilation=128)
        self.lstm = nn.LSTM(CHANNELS, CHANNELS)
        self.mix = nn.Linear(CHANNELS, 1)
        self.memory = torch.zeros(1, CHANNELS), torch.zeros(1, CHANNELS)

    def forward(self, sound: torch.Tensor) -> dict[str, torch.Tensor]:
        features = self.far(self.near(sound[None, None]))[0].T
        features, self.memory = self.lstm(features, self.memory)
        return {"sound": sound + 8 * self.mix(features)[:, 0]}


if __name__ == "__main__":
    torch.manual_seed(0)
    amplifier = Amplifier().eval()
    hlo2cpp.export(
        amplifier,
        torch.rand(32),
        dynamic_shapes={"sound": {0: torch.export.Dim("frames")}},
        donate="sound",
        path=HERE / "amplifier.hlo",
    )
    (HERE / "amplifier.npz").unlink()
    chirp = torch.sin(torch.arange(FRAMES) ** 2 / 4096)
    with torch.no_grad():
        np.savetxt(HERE / "expected.txt", amplifier(chirp)["sound"].reshape(-1, 8), "%.6f")
