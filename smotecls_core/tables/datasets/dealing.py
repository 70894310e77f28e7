"""Deals bundles of rows into parts, so that each part gets the rows of each class that it wants."""

import numpy as np

_HEAVY_SHARE = 0.01  # of a class: a lighter bundle cannot put a part far off its size
_MOST_HEAVY = 200
_SWEEPS = 4


def deal(
    bundles: np.ndarray, codes: np.ndarray, wanted: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Each row's part. `wanted` is rows by part and class; a bundle's rows get the same part."""
    sizes = wanted.sum(axis=0)
    bundles = np.unique(bundles, return_inverse=True)[1]
    rows, weight = np.bincount(bundles), np.bincount(bundles, 1 / sizes[codes])
    part = np.full(len(rows), -1)

    heavy = np.flatnonzero((rows > 1) & (weight > _HEAVY_SHARE))
    heavy = heavy[np.argsort(-weight[heavy], kind="stable")[:_MOST_HEAVY]]
    if len(heavy):
        loads = np.array([np.bincount(codes[bundles == at], None, len(sizes)) for at in heavy])
        part[heavy] = _balanced(loads, wanted, rng)

    # The light ones fill what is left, shuffled and cut, for the rarest class first.
    for code in np.argsort(sizes, kind="stable"):
        members = bundles[codes == code]
        held = np.bincount(part[members] + 1, minlength=len(wanted) + 1)[1:]
        waiting, counts = np.unique(members[part[members] < 0], return_counts=True)
        if len(waiting):
            order = rng.permutation(len(waiting))
            room = np.maximum(wanted[:, code] - held, 0).cumsum()
            middles = (counts[order].cumsum() - counts[order] / 2) / counts.sum()
            part[waiting[order]] = np.searchsorted(room / room[-1], middles)
    return part[bundles]


def _balanced(loads: np.ndarray, wanted: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A part for each heavy bundle: a random one, then moves and swaps that bring sizes nearer."""
    parts, sizes, total = len(wanted), np.maximum(wanted.sum(axis=0), 1), loads.sum(axis=0)
    aim, scarce = wanted * total / sizes, (sizes - total < parts) & (total > 0)

    def cost(held: np.ndarray, part: np.ndarray) -> np.ndarray:
        off = held - aim[part]
        by_class = np.square(off / sizes).mean(axis=-1)
        overall = np.square(off.sum(axis=-1) / sizes.sum())
        # A part that lacks a class cannot be scored on it, which is worse than any size.
        return by_class + 2 * overall + (scarce & (held == 0)).sum(axis=-1)

    # To move a bundle is to swap it with an empty one, of which each part has its own.
    count = len(loads)
    part = np.append(rng.choice(parts, count, p=wanted.sum(axis=1) / wanted.sum()), range(parts))
    loads = np.vstack([loads, np.zeros(wanted.shape)])
    held = np.array([loads[part == at].sum(axis=0) for at in range(parts)])
    for one in list(range(count)) * _SWEEPS:
        own, change = part[one], loads - loads[one]
        gain = cost(held[own], own) - cost(held[own] + change, own)
        gain += cost(held[part], part) - cost(held[part] - change, part)
        other = int(np.where(part == own, 0, gain).argmax())
        if part[other] != own and gain[other] > 1e-5:
            held[own] += change[other]
            held[part[other]] -= change[other]
            part[one] = part[other]
            if other < count:
                part[other] = own
    return part[:count]
