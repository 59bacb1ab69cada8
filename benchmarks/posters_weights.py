"""Converts the two published networks that posters use to the files in sheetdesigner/poster/picture/weights.

    pip install yuface==2023.5.1 huggingface_hub safetensors
    python -m benchmarks.posters_weights

YuNet comes from its makers' package, whose library exports each layer by name; that needs Python 3.11 on
x86-64 Linux. MobileNetV3 comes from its makers' page on Hugging Face.
"""

import ctypes
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from sheetdesigner.poster.picture.networks import MOBILENET_STAGES, WEIGHTS

MOBILENET = "timm/mobilenetv3_large_100.ra_in1k"
YUNET_CHANNELS = {1: (16, 16, 32), 2: (32, 32, 64), 3: (64,) * 3, 4: (64,) * 3, 5: (64,) * 3}


def yunet_layers():
    library = ctypes.CDLL(str(Path(find_spec("yuface").origin).with_name("libfacedetection.so")))

    def layer(name, *shape, channels):
        weight = (ctypes.c_float * int(np.prod(shape))).in_dll(library, f"{name}_weight")
        return np.reshape(weight, shape), np.array(
            (ctypes.c_float * channels).in_dll(library, f"{name}_bias")
        )

    # The first layer's 27 weights for each channel are padded to 32.
    weight, bias = layer("backbone__model0_pw", 16, 32, channels=16)
    yield "stem", weight[:, :27].reshape(16, 3, 3, 3).transpose(1, 2, 3, 0), bias
    units = [("stage0", "backbone__model0_dp", 16, 16)]
    for stage, channels in YUNET_CHANNELS.items():
        units += [
            (f"stage{stage}.{n}", f"backbone__model{stage}_dp{n}", *channels[n - 1 : n + 1]) for n in (1, 2)
        ]
    for level in range(3):
        units.append((f"neck{level}", f"neck__lateral_convs__{level}", 64, 64))
        for head, width in (("cls", 1), ("obj", 1), ("bbox", 4)):
            units.append((f"{head}{level}", f"bbox_head__multi_level_{head}__{level}", 64, width))
    for name, theirs, inputs, outputs in units:
        weight, bias = layer(f"{theirs}_pw", outputs, inputs, channels=outputs)
        yield f"{name}.pw", weight.T, bias
        yield f"{name}.dw", *layer(f"{theirs}_dw", 3, 3, outputs, channels=outputs)


def mobilenet_layers():
    given = load_file(hf_hub_download(MOBILENET, "model.safetensors"))

    def layer(convolution, norm=None):
        """Folds the batch normalisation into the convolution."""
        kernel, bias = given[f"{convolution}.weight"].transpose(2, 3, 1, 0), given.get(f"{convolution}.bias")
        if norm:
            gain = given[f"{norm}.weight"] / np.sqrt(given[f"{norm}.running_var"] + 1e-5)
            kernel, bias = kernel * gain, given[f"{norm}.bias"] - gain * given[f"{norm}.running_mean"]
        return kernel.squeeze(), bias

    yield "stem", *layer("conv_stem", "bn1")
    for stage, (blocks, _) in enumerate(MOBILENET_STAGES):
        for block in (f"{stage}.{index}" for index in range(blocks)):
            steps = {"expand": "pw", "dw": "dw", "project": "pwl"} if stage else {"dw": "dw", "project": "pw"}
            for number, (name, theirs) in enumerate(steps.items(), 1):
                yield f"{block}.{name}", *layer(f"blocks.{block}.conv_{theirs}", f"blocks.{block}.bn{number}")
            if f"blocks.{block}.se.conv_reduce.bias" in given:
                yield f"{block}.squeeze", *layer(f"blocks.{block}.se.conv_reduce")
                yield f"{block}.excite", *layer(f"blocks.{block}.se.conv_expand")


def save(name, layers, precision):
    arrays = {}
    for layer, weight, bias in layers:
        arrays |= {f"{layer}.weight": weight, f"{layer}.bias": bias}
    np.savez(WEIGHTS / name, **{key: np.ascontiguousarray(each, precision) for key, each in arrays.items()})


if __name__ == "__main__":
    save("yunet", yunet_layers(), np.float32)
    save("mobilenet", mobilenet_layers(), np.float16)
