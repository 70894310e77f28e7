"""Network parts. They draw from the generator they are given, never from torch's global one."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

Layer = TypeVar("Layer", nn.Linear, nn.Conv2d)


def seeded(kind: type[Layer], generator: torch.Generator, *args: Any, **kwargs: Any) -> Layer:
    """A layer with torch's usual starting weights, on the generator's device."""
    kwargs["device"] = "meta"
    layer = kind(*args, **kwargs)
    bound = 1 / math.sqrt(layer.weight[0].numel())
    for name, blank in list(layer.named_parameters()):
        values = torch.empty(blank.shape, dtype=torch.float32, device=generator.device)
        setattr(layer, name, nn.Parameter(values.uniform_(-bound, bound, generator=generator)))
    return layer


def mlp(widths: Sequence[int], generator: torch.Generator) -> nn.Sequential:
    """Linear layers of these widths, with ELU between them."""
    layers: list[nn.Module] = []
    for width_in, width_out in pairwise(widths):
        layers += [seeded(nn.Linear, generator, width_in, width_out), nn.ELU()]
    return nn.Sequential(*layers[:-1])


def draw(mean: Tensor, log_variance: Tensor, generator: torch.Generator) -> Tensor:
    """A differentiable draw from a diagonal Gaussian."""
    noise = torch.randn(mean.shape, generator=generator, dtype=mean.dtype, device=mean.device)
    return torch.addcmul(mean, noise, torch.exp(0.5 * log_variance))


def gaussian_kl(
    mean: Tensor, log_variance: Tensor, centre: Tensor | float = 0.0, variance: float = 1.0
) -> Tensor:
    """KL from a diagonal Gaussian to N(centre, variance · I), summed over the last axis."""
    spread = (log_variance.exp() + (mean - centre).square()) / variance
    return 0.5 * ((spread - log_variance).sum(-1) + mean.shape[-1] * (math.log(variance) - 1))
