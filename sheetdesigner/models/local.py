"""The back end that runs a model in this process, through transformers."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from ..core.errors import ModelError, needs_extra
from .backend import CUT_OFF, TIMED_OUT, TOO_LONG, Call, Reply
from .images import bare_pixels
from .prompt import Prompt
from .settings import LOCAL_PREFIX, ModelSettings

try:
    import torch
    import transformers
    from jinja2 import TemplateError
except ImportError as missing:
    raise ModelError(needs_extra(f"an hf: model ({missing})", "local")) from missing

_LOCK = Lock()  # the weights and torch's random state are shared by the whole process


class LocalModel:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        source = settings.name.removeprefix(LOCAL_PREFIX)
        with _LOCK:
            self._model, self._processor = _load(source)
        self._vision = isinstance(self._processor, transformers.ProcessorMixin)
        self.unsupported = frozenset(() if self._vision else ("images",))

    def complete(self, prompt: Prompt, count: int) -> Iterator[Call]:
        try:
            with _LOCK, torch.random.fork_rng():
                torch.manual_seed(self._settings.seed)
                call = self._generate(prompt, count)
        except (RuntimeError, ValueError, TemplateError) as error:
            raise ModelError(f"{self._settings.name} failed to run: {_first_line(error)}") from error
        yield call

    def _generate(self, prompt: Prompt, count: int) -> Call:
        settings, model = self._settings, self._model
        # Nothing enforces a schema here, so the reply is begun for the model.
        opening = '{"' if prompt.schema and prompt.schema.get("type") == "object" else ""
        inputs = self._encode(prompt, opening).to(model.device)
        length = inputs["input_ids"].shape[1]
        context = getattr(model.config.get_text_config(), "max_position_embeddings", None)
        room = min(settings.max_tokens, context - length) if context else settings.max_tokens
        if room < 1:
            return Call.failed(TOO_LONG, count)
        tokenizer = self._processor.tokenizer if self._vision else self._processor
        declared = model.generation_config.eos_token_id
        stops = {tokenizer.eos_token_id, *(declared if isinstance(declared, list) else [declared])} - {None}
        sampling = {"temperature": float(settings.temperature), "top_p": 0.95, "num_return_sequences": count}
        rows = model.generate(
            **inputs,
            **(sampling if settings.temperature else {}),
            do_sample=settings.temperature > 0,
            max_new_tokens=room,
            max_time=settings.timeout,
            eos_token_id=sorted(stops),
            pad_token_id=min(stops),
        )[:, length:].tolist()
        replies, written = [], 0
        for row in rows:
            end = next((index + 1 for index, token in enumerate(row) if token in stops), None)
            fault = None if end else CUT_OFF if len(row) == room else TIMED_OUT
            replies.append(Reply(opening + tokenizer.decode(row[:end], skip_special_tokens=True), fault))
            written += end or len(row)
        return Call(replies * (count // len(replies)), length, written)  # greedy decoding has one answer

    def _encode(self, prompt: Prompt, opening: str) -> Any:
        """The instructions lead the user's turn, since some chat templates have no system role."""
        messages = [self._message("user", [prompt.instructions, *prompt.content])]
        if opening:
            messages.append(self._message("assistant", [opening]))
        return self._processor.apply_chat_template(
            messages,
            add_generation_prompt=not opening,
            continue_final_message=bool(opening),
            tokenize=True,
            return_dict=True,
            return_tensors="pt",
        )

    def _message(self, role: str, parts: list[Any]) -> dict[str, Any]:
        if not self._vision:
            return {"role": role, "content": "\n\n".join(parts)}
        content = [
            {"type": "text", "text": f"\n\n{part}" if index else part}
            if isinstance(part, str)
            else {"type": "image", "image": bare_pixels(part)}
            for index, part in enumerate(parts)
        ]
        return {"role": role, "content": content}


@lru_cache(maxsize=1)  # a batch connects once for each file
def _load(source: str) -> tuple[Any, Any]:
    folder = Path(source).expanduser()
    if folder.is_dir():
        source = str(folder)
    elif folder.anchor or source.startswith("."):
        raise ModelError(f"there is no model folder at {source}; check the path")
    try:
        config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
        vision = type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
        reader = transformers.AutoProcessor if vision else transformers.AutoTokenizer
        processor = reader.from_pretrained(source, trust_remote_code=False)
        if not processor.chat_template:
            raise ValueError("it has no chat template")
        if hasattr(getattr(processor, "image_processor", None), "do_image_splitting"):
            processor.image_processor.do_image_splitting = False  # it would blow a sketch up into 17 tiles
        loader = transformers.AutoModelForImageTextToText if vision else transformers.AutoModelForCausalLM
        model = loader.from_pretrained(
            source, trust_remote_code=False, use_safetensors=True, device_map="auto"
        )
    except Exception as error:  # the hub, safetensors and each model raise types of their own
        raise ModelError(
            f"cannot load {source} ({_first_line(error)}); name a chat model on the hub or in a folder"
        ) from error
    return model, processor


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
