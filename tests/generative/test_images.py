"""SPVL on rows of pixels."""

import numpy as np
import pandas as pd
import pytest
import torch

from smotecls_core import SPVL, InputError, SPVLClassifier
from smotecls_core.generative.decoding import decode
from smotecls_core.generative.spaces import Space
from smotecls_core.synthesis.children import Originals
from smotecls_core.synthesis.links import Links
from smotecls_core.tables.datasets.containers import Container
from smotecls_core.tables.datasets.dataset import Dataset

NEEDS_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
every_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NEEDS_GPU)])


def bars(sizes, seed=0):
    """9 × 10 images with a bar across the top in class 0, and down the left in class 1."""
    y = np.repeat([0, 1], sizes)
    images = np.zeros((len(y), 9, 10), dtype=np.uint8)
    brightness = np.random.default_rng(seed).integers(150, 256, images.shape)
    images[y == 0, 1:4] = brightness[y == 0, 1:4]
    images[y == 1, :, 1:4] = brightness[y == 1, :, 1:4]
    return images.reshape(len(y), -1), y


@every_device
def test_new_images_show_their_class_in_the_input_s_dtype(device):
    X, y = bars((80, 12))
    X_out, _ = SPVL(image_shape=(9, 10), steps=80, device=device, random_state=0).fit_resample(X, y)
    assert X_out.dtype == np.uint8
    np.testing.assert_array_equal(X_out[:92], X)
    new = X_out[92:].reshape(68, 9, 10)
    assert new[:, 5:, 1:4].mean() > 120
    assert new[:, 1:4, 5:].mean() < 50


@every_device
def test_the_classifier_tells_unseen_images_apart(device):
    model = SPVLClassifier(image_shape=(9, 10), steps=30, device=device, random_state=0)
    assert model.fit(*bars((80, 6))).score(*bars((20, 20), seed=1)) == 1


def test_pixels_share_one_scale_whatever_roles_they_seem_to_have():
    X, y = bars((80, 12))
    X[0, -1] = 1  # looks like a flag
    table = pd.DataFrame(X).add_prefix("p").rename(columns={"p11": "zip_code"})
    container = Container.of(table, y)
    assert {"boolean", "category"} <= set(container.features.roles.values())

    space = Space.of(Dataset.of(container.features, container.labels), (9, 10))
    np.testing.assert_allclose(space.matrix, X / X.max(), atol=1e-6)
    rng = np.random.default_rng(0)
    originals = Originals(Links.of(space.features, search=False))
    decoded = decode(space.matrix, space, np.arange(2), originals, rng)
    pd.testing.assert_frame_equal(space.features.recombine(decoded.donors).cells, table)


@pytest.mark.parametrize("shape", [(1, 90), (5, 6, 3), (45, 2)])
def test_any_shape_works_with_floats_gaps_and_a_carried_column(shape):
    X, y = bars((20, 5))
    table = pd.DataFrame(X / 255 - 0.5, dtype=np.float32).add_prefix("p")
    table.iloc[-1, 11] = np.nan
    table["file"] = [f"scan-{n}.png" for n in range(25)]
    sampler = SPVL(image_shape=shape, roles={"file": "carried"}, steps=2, random_state=0)
    X_out, _ = sampler.fit_resample(table, y)
    assert X_out.dtypes.equals(table.dtypes)
    assert len(X_out) == 40
    assert X_out.drop(columns="file").abs().max(axis=None) <= 0.5
    assert set(X_out.file[25:]) <= set(table.file[20:])


@pytest.mark.parametrize("shape", [(28, 28), (90,), (-9, -10), (9.5, 10.0), (9, 10, 1, 1)])
def test_a_wrong_shape_is_refused(shape):
    with pytest.raises(InputError, match="shape"):
        SPVL(image_shape=shape).fit_resample(*bars((20, 5)))
