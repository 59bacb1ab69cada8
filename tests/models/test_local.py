"""The transformers back end, on a tiny model with random weights. Needs the extra `local`."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from sheetdesigner.core.errors import ModelError
from sheetdesigner.models import ModelSettings, Prompt, connect

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
tokenizers = pytest.importorskip("tokenizers")

PROMPT = Prompt("place", "left", ["right", Image.new("RGB", (64, 64), "red")])
WORDS = ["<end>", "left", "right", "up", "down", "other"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("tiny")
    vocabulary = {word: number for number, word in enumerate(WORDS)}
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, unk_token="other"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, eos_token="<end>")
    tokenizer.chat_template = "{% for message in messages %}{{ message.content }} {% endfor %}"
    tokenizer.save_pretrained(path)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.LlamaConfig(vocab_size=6, max_position_embeddings=200, eos_token_id=0, **sizes)
    torch.manual_seed(0)
    transformers.LlamaForCausalLM(config).save_pretrained(path)
    return path


def local(source, **settings):
    return connect(ModelSettings(f"hf:{source}", **settings))


def test_a_text_model_in_a_folder_gets_the_text_alone(folder):
    chat = local(folder)
    replies = chat.ask(PROMPT, 8)
    assert set(" ".join(replies).split()) == set(WORDS[1:])
    assert not chat.sees_images
    assert chat.report()["stages"]["place"]["input_tokens"] == 2
    assert "on this machine" in chat.destination


def test_the_seed_decides_the_replies_whatever_other_threads_do(folder):
    with ThreadPoolExecutor(3) as pool:
        first, other, again = pool.map(lambda seed: local(folder, seed=seed).ask(PROMPT, 6), [1, 2, 1])
    assert first == again != other
    assert len(set(first)) > 1


@pytest.mark.parametrize(
    ("settings", "text", "reason"),
    [
        ({"max_tokens": 1}, "up", "cut off"),
        ({"timeout": 1e-9}, "up", "timed out"),
        ({}, "up " * 200, "prompt too long"),
    ],
)
def test_an_unfinished_reply_is_dropped_and_counted(folder, settings, text, reason):
    chat = local(folder, **settings)
    assert chat.ask(Prompt("place", "left", [text]), 4) == []
    assert reason in chat.report()["stages"]["place"]["dropped"]


def test_temperature_zero_still_accounts_for_every_reply(folder):
    chat = local(folder, temperature=0, max_tokens=3)
    chat.ask(PROMPT, 3)
    assert chat.report()["stages"]["place"]["replies"] == 3


def test_a_missing_folder_is_not_looked_up_on_the_hub(tmp_path):
    with pytest.raises(ModelError, match="no model folder"):
        local(tmp_path / "missing")


def test_a_model_without_a_chat_template_is_refused(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "base", ignore=shutil.ignore_patterns("*.jinja"))
    with pytest.raises(ModelError, match="no chat template"):
        local(tmp_path / "base")


def test_code_that_comes_with_a_model_is_never_run(tmp_path):
    (tmp_path / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    config = {"model_type": "custom", "auto_map": {"AutoConfig": "custom.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match="custom code"):
        local(tmp_path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(not os.environ.get("SHEETDESIGNER_REAL_MODEL"), reason="downloads a model of 500 MB")
def test_a_real_vision_model_sees_the_image():
    chat = local("HuggingFaceTB/SmolVLM-256M-Instruct", temperature=0, max_tokens=20)
    for colour in ("red", "blue"):
        content = [Image.new("RGB", (64, 64), colour), "Which colour is this <image>?"]
        [reply] = chat.ask(Prompt("look", "Answer in one word.", content))
        assert colour in reply.lower()
