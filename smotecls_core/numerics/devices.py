"""Choosing where torch computes."""

import torch

from smotecls_core.errors import InputError


def generator_on(device: str, seed: int) -> torch.Generator:
    """A seeded generator on that device. Networks and batches follow their generator."""
    try:
        torch.zeros(1, device=device).cpu()
        return torch.Generator(device).manual_seed(seed)
    # Which of these torch raises depends on the backend and on how torch was built.
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"torch cannot use the device {device!r} here. Use 'cpu'.") from error
