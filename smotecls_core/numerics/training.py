"""The one training loop."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from smotecls_core.progress import SILENT, Progress

_WARM_UP_SHARE = 0.05
_lock = threading.Lock()
_found: list[int] = []  # torch's thread count before our limit, once for each holder


def train(
    network: nn.Module,
    loss_at: Callable[[int], Tensor],
    *,
    steps: int,
    learning_rate: float,
    weight_decay: float = 0.0,
    progress: Progress = SILENT,
) -> np.ndarray:
    """Minimise `loss_at(step)` with AdamW on a cosine schedule, and return each step's loss.

    Parameters that a step's loss does not reach are left alone in that step.
    """
    parameters = [p for p in network.parameters() if p.requires_grad]
    # torch.optim.Adam imports the compiler, which takes longer than most of our fits.
    states = [(torch.zeros_like(p), torch.zeros_like(p), p.new_zeros(())) for p in parameters]
    losses = []
    network.train()
    for step in range(steps):
        progress(step / steps, "Training the network")
        with torch.enable_grad():
            loss = loss_at(step)
        gradients = torch.autograd.grad(loss, parameters, allow_unused=True)
        reached = [
            (parameter, gradient.contiguous(), *state)
            for parameter, gradient, state in zip(parameters, gradients, states, strict=True)
            if gradient is not None
        ]
        weights, slopes, means, squares, counts = map(list, zip(*reached, strict=True))
        with torch.no_grad():
            adam(
                weights, slopes, means, squares, [], counts,
                lr=learning_rate * _schedule(step / steps), weight_decay=weight_decay,
                decoupled_weight_decay=True, beta1=0.9, beta2=0.999, eps=1e-8,
                fused=True, amsgrad=False, maximize=False,
            )  # fmt: skip
        losses.append(loss.detach())
    network.eval()
    return torch.stack(losses).cpu().numpy()


@contextmanager
def one_torch_thread() -> Iterator[None]:
    """For small networks, whose steps are too short to share between threads."""
    # A thread that starts during another's fit inherits its limit, so only the first one asks.
    with _lock:
        _found.append(_found[0] if _found else torch.get_num_threads())
        torch.get_num_threads()  # or torch would set this thread up later, over our limit
        torch.set_num_threads(1)
    try:
        yield
    finally:
        with _lock:
            torch.set_num_threads(_found.pop())


def _schedule(done: float) -> float:
    warm_up = min(1.0, 0.1 + done / _WARM_UP_SHARE)
    return warm_up * 0.5 * (1 + math.cos(math.pi * done))
