"""Improves the saliency map with a larger vision model. It needs the extra `local`."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from ...core.errors import ModelError, needs_extra
from .field import Grid, resized
from .files import flattened
from .networks import IMAGENET_DEVIATION, IMAGENET_MEAN, sigmoid
from .saliency import SIDE, estimated_saliency

LEARNED_MODEL = "facebook/dinov2-small"
_PATCHES, _PATCH_PIXELS = 24, 14  # along each side
_LIKENESS = 10  # The higher this is, the more alike two patches must be to share their odds.
_ATTENTION, _ESTIMATE, _BIAS = 0.75, 5.5, -3  # the weights of a logistic regression


def learned_saliency(picture: Image.Image) -> Grid:
    """Joins DINOv2's attention with the built-in estimate, and spreads both over patches that look alike."""
    model = _learned_model()
    import torch

    pixels = np.asarray(flattened(picture).resize((_PATCH_PIXELS * _PATCHES,) * 2)) / 255
    pixels = (pixels - IMAGENET_MEAN) / IMAGENET_DEVIATION
    with torch.inference_mode():
        output = model(torch.tensor(pixels).float().permute(2, 0, 1)[None], output_attentions=True)
    attention = output.attentions[-1][0, :, 0, 1:].mean(0).numpy()
    features = torch.nn.functional.normalize(output.last_hidden_state[0, 1:])
    alike = (_LIKENESS * features @ features.T).softmax(1).numpy()
    estimate = resized(estimated_saliency(picture), (_PATCHES, _PATCHES)).ravel()
    odds = alike @ (_ATTENTION * np.log(attention / np.median(attention)) + _ESTIMATE * estimate) + _BIAS
    return resized(sigmoid(odds.reshape(_PATCHES, _PATCHES)), (SIDE, SIDE))


@cache
def _learned_model() -> Any:
    try:
        from transformers import AutoModel

        return AutoModel.from_pretrained(LEARNED_MODEL, attn_implementation="eager")
    except ImportError as error:
        raise ModelError(needs_extra("the learned saliency map", "local")) from error
    except OSError as error:
        raise ModelError(f"cannot load {LEARNED_MODEL}; its first use needs a connection") from error
