"""A better saliency map, from a small vision model. It needs the extra `local`."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from ...core.errors import ModelError, needs_extra
from .field import Grid, resized
from .files import flattened
from .saliency import SIDE, estimated_saliency

LEARNED_MODEL = "facebook/dinov2-small"


def learned_saliency(picture: Image.Image) -> Grid:
    """Joins DINOv2's attention with the built-in estimate, and spreads both over patches that look alike."""
    model = _learned_model()
    import torch

    patches = 24
    pixels = np.asarray(flattened(picture).resize((14 * patches, 14 * patches))) / 255
    pixels = (pixels - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    with torch.inference_mode():
        output = model(torch.tensor(pixels).float().permute(2, 0, 1)[None], output_attentions=True)
    attention = output.attentions[-1][0, :, 0, 1:].mean(0).numpy()
    features = torch.nn.functional.normalize(output.last_hidden_state[0, 1:])
    alike = (10 * features @ features.T).softmax(1).numpy()
    estimate = resized(estimated_saliency(picture), (patches, patches)).ravel()
    odds = alike @ (0.75 * np.log(attention / np.median(attention)) + 5.5 * estimate) - 3
    return resized(1 / (1 + np.exp(-odds.reshape(patches, patches))), (SIDE, SIDE))


@cache
def _learned_model() -> Any:
    try:
        from transformers import AutoModel

        return AutoModel.from_pretrained(LEARNED_MODEL, attn_implementation="eager")
    except ImportError as error:
        raise ModelError(needs_extra("the learned saliency map", "local")) from error
    except OSError as error:
        raise ModelError(f"cannot load {LEARNED_MODEL}; its first use needs a connection") from error
