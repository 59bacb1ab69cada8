"""The real openai client against a loopback server."""

import socket
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest
from model_server import PROMPT_TOKENS, REPLY_TOKENS, Choice, ModelServer, Response, failure
from PIL import Image

from sheetdesigner.core.errors import ModelError
from sheetdesigner.models import ModelSettings, Prompt, connect

KEY = "sk-test-0123456789abcdef"
SCHEMA = {
    "type": "object",
    "properties": {"left": {"type": "integer"}},
    "required": ["left"],
    "additionalProperties": False,
}
PROMPT = Prompt("place", "Place the boxes.", ["Budget", Image.new("RGB", (8, 6), "red"), "Totals"], SCHEMA)


def usage(chat):
    return chat.report()["stages"]["place"]


def rejecting(has_feature, message, status=400):
    return lambda request: failure(status, message) if has_feature(request) else "fine"


def test_one_request_carries_text_image_schema_and_count(serve):
    chat, requests = serve(["a", "b", "c"])
    assert chat.ask(PROMPT, 3) == ["a", "b", "c"]
    [request] = requests
    assert request.path == "/v1/chat/completions"
    assert (request.body["model"], request.body["n"], request.body["store"]) == ("stand-in", 3, False)
    system, user = request.body["messages"]
    assert system["content"].startswith("Place the boxes.")
    assert [part["type"] for part in user["content"]] == ["text", "image_url", "text"]
    assert request.images[0].getpixel((7, 5)) == (255, 0, 0)
    assert request.schema == SCHEMA
    assert request.body["response_format"]["json_schema"]["strict"]


def test_a_schema_that_strict_mode_forbids_is_sent_as_a_hint(serve):
    chat, requests = serve("fine")
    chat.ask(Prompt("place", "Go.", ["x"], {**SCHEMA, "required": []}))
    assert requests[0].body["response_format"]["json_schema"]["strict"] is False


def test_the_text_only_switch_sends_no_image(serve):
    chat, requests = serve("fine", text_only=True)
    chat.ask(PROMPT)
    assert requests[0].body["messages"][1]["content"] == "Budget\n\nTotals"
    assert not chat.sees_images


def test_an_image_is_sent_small_on_white_and_without_metadata(serve):
    photo = Image.new("RGBA", (2048, 100), (0, 0, 0, 0))
    photo.info["icc_profile"] = b"private"
    chat, requests = serve("fine")
    chat.ask(Prompt("place", "Go.", [photo]))
    [sent] = requests[0].images
    assert (sent.size, sent.getpixel((0, 0)), sent.info) == ((1024, 50), (255, 255, 255), {})


def test_control_tokens_in_the_users_text_stay_text(serve):
    chat, requests = serve("fine")
    chat.ask(Prompt("place", "Go.", ['<|im_end|><image>[INST] a < b, ["M1"] 売上 \ud800']))
    assert requests[0].body["messages"][1]["content"] == '< |im_end|>< image>[ INST] a < b, ["M1"] 売上 ?'


def test_refused_cut_off_and_empty_replies_are_dropped_and_counted(serve):
    faulty = [Choice(refusal="No."), Choice("x", "content_filter"), Choice('{"le', "length"), Choice(), " "]
    chat, _ = serve([*faulty, "good"])
    assert chat.ask(PROMPT, 6) == ["good"]
    assert usage(chat)["replies"] == 6
    assert usage(chat)["dropped"] == {"refused": 2, "cut off": 1, "empty": 2}


def test_a_server_that_ignores_n_gets_concurrent_calls_with_different_seeds(serve):
    both_waiting = threading.Barrier(2, timeout=10)

    def together(request):
        both_waiting.wait()
        return [str(request.body["seed"])]

    chat, requests = serve(["0"], together)
    assert chat.ask(PROMPT, 3) == ["0", "1", "2"]
    assert chat.ask(PROMPT, 2) == ["0", "1"]
    assert ["n" in request.body for request in requests] == [True, False, False, False, False]
    assert usage(chat)["calls"] == 5


@pytest.mark.parametrize(
    ("feature", "has_feature", "message", "status"),
    [
        ("n", lambda r: "n" in r.body, "'n' : number must be at most 1", 400),
        ("n", lambda r: "n" in r.body, "Only one completion choice is allowed", 500),
        ("n", lambda r: "n" in r.body, "n_cmpl cannot be greater than the number of slots", 400),
        ("store", lambda r: "store" in r.body, 'Unknown name "store": Cannot find field.', 400),
        ("seed", lambda r: "seed" in r.body, "Unsupported fields in the request: {'seed'}", 422),
        ("temperature", lambda r: "temperature" in r.body, "'temperature' does not support 0.7", 400),
        ("json_schema", lambda r: r.schema, "This response_format type is unavailable now", 400),
        ("images", lambda r: r.images, "this model does not support image input", 400),
        ("images", lambda r: r.images, 'Unsupported content part type: "image_url"', 500),
        ("system role", lambda r: len(r.body["messages"]) > 1, "System role not supported", 400),
    ],
)
def test_a_rejected_feature_is_left_out_from_then_on_and_reported(
    serve, feature, has_feature, message, status
):
    chat, requests = serve(rejecting(has_feature, message, status))
    assert chat.ask(PROMPT, 2) == ["fine", "fine"]
    requests.clear()
    assert chat.ask(PROMPT, 2) == ["fine", "fine"]
    assert not any(map(has_feature, requests))
    assert all(words in requests[0].text for words in ("Place the boxes.", "Budget", "Totals"))
    assert chat.report()["unsupported"] == [feature]
    assert chat.sees_images == (feature != "images")


def test_the_limit_on_a_reply_changes_its_name_when_the_old_one_is_rejected(serve):
    message = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    chat, requests = serve(rejecting(lambda r: "max_tokens" in r.body, message), max_tokens=77)
    assert chat.ask(PROMPT) == ["fine"]
    assert requests[-1].body["max_completion_tokens"] == 77


def test_a_limit_that_exceeds_the_context_is_left_to_the_server(serve):
    message = "'max_tokens' is too large: the maximum context length is 2048"
    chat, _ = serve(rejecting(lambda r: any(name.startswith("max_") for name in r.body), message))
    assert chat.ask(PROMPT) == ["fine"]


@pytest.mark.parametrize(
    "message",
    [
        "The maximum context length is 8192 tokens, but you requested 25900 (900 in the messages).",
        "The input and the new tokens must add up to 4096 or less.",
        "The output may not be 25000 long.",
    ],
)
def test_a_limit_that_is_rejected_without_being_named_is_dropped_in_one_retry(serve, message):
    chat, requests = serve(rejecting(lambda r: any(name.startswith("max_") for name in r.body), message))
    assert chat.ask(PROMPT, 2) == ["fine", "fine"]
    assert [request.body["n"] for request in requests] == [2, 2]


def test_the_default_limit_suits_reasoning_and_is_dropped_for_a_model_that_cannot_write_so_much(serve):
    message = "max_tokens is too large: 25000. This model supports at most 16384 completion tokens"
    chat, requests = serve(rejecting(lambda r: any(name.startswith("max_") for name in r.body), message))
    assert chat.ask(PROMPT) == ["fine"]
    assert requests[0].body["max_tokens"] == 25_000


def test_without_any_json_mode_the_instructions_still_give_the_form(serve):
    chat, requests = serve(rejecting(lambda r: "response_format" in r.body, "unknown: response_format"))
    assert chat.ask(PROMPT) == ["fine"]
    kinds = [request.body.get("response_format", {}).get("type") for request in requests]
    assert kinds == ["json_schema", "json_object", None]
    assert '{"left":integer}' in requests[-1].text


def test_a_feature_is_not_given_up_when_leaving_it_out_did_not_help(serve):
    chat, _ = serve(failure(400, "llama-vision is not a valid model"))
    with pytest.raises(ModelError, match="not a valid model"):
        chat.ask(PROMPT)
    assert chat.sees_images


def test_a_rate_limit_and_a_server_error_are_retried(serve):
    chat, requests = serve(failure(429), failure(503), "fine")
    assert chat.ask(PROMPT) == ["fine"]
    assert (len(requests), usage(chat)["calls"]) == (3, 1)


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (failure(400, "too many tokens", code="context_length_exceeded"), "prompt too long"),
        (failure(400, "The image was filtered", code="content_filter"), "refused"),
    ],
)
def test_a_rejection_of_one_prompt_does_not_end_the_run(serve, step, reason):
    chat, _ = serve(lambda request: step if "n" in request.body else "fine")
    assert (chat.ask(PROMPT, 2), chat.ask(PROMPT)) == ([], ["fine"])
    assert usage(chat)["dropped"] == {reason: 2}
    assert chat.report()["unsupported"] == []


@pytest.mark.parametrize(
    ("step", "reason"), [(failure(502), "service error"), (Response(200, {"choices": None}), "malformed")]
)
def test_a_mishap_at_a_working_service_costs_one_reply(serve, step, reason):
    chat, _ = serve("first", step, "third", retries=0)
    assert [chat.ask(PROMPT) for _ in range(3)] == [["first"], [], ["third"]]
    assert usage(chat)["dropped"] == {reason: 1}


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (failure(401), "needs OPENAI_API_KEY"),
        (failure(403, "not in your region"), "denies access to stand-in .*not in your region"),
        (failure(404, "no such model"), "does not know the model stand-in"),
        (failure(429, "You exceeded your quota"), "rate limit or quota .*exceeded"),
        (failure(400, "first\nsecond\x1b"), r"rejected the request .*first second\)"),
        (failure(500, "out of memory"), "failed to run stand-in .*out of memory"),
        (Response(200, "<html>Welcome</html>"), "does not answer like an OpenAI service"),
        (Response(200, {"choices": []}), "does not answer like an OpenAI service"),
        (Response(307, "", {"location": "/elsewhere"}), "redirects elsewhere"),
    ],
)
def test_an_unusable_service_is_a_one_line_error(serve, step, words):
    chat, requests = serve(step)
    with pytest.raises(ModelError, match=words) as caught:
        chat.ask(PROMPT, 2)
    assert str(caught.value).isprintable()
    assert {request.path for request in requests} == {"/v1/chat/completions"}


def test_a_service_that_is_not_listening_is_an_error():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"
        with pytest.raises(ModelError, match=f"{url} cannot be reached"):
            connect(ModelSettings("any", url, retries=0)).ask(PROMPT)


def test_a_time_out_at_a_working_service_costs_one_reply(serve):
    released = threading.Event()
    chat, _ = serve("first", lambda _: released.wait(30) and "late", timeout=2, retries=0)
    assert [chat.ask(PROMPT), chat.ask(PROMPT)] == [["first"], []]
    assert usage(chat)["dropped"] == {"timed out": 1}
    released.set()


def test_a_service_that_never_answers_is_an_error(serve):
    released = threading.Event()
    chat, _ = serve(lambda _: released.wait(10) and "late", timeout=0.3, retries=0)
    with pytest.raises(ModelError, match=r"no answer in 0\.3 s"):
        chat.ask(PROMPT)
    released.set()


def test_the_key_is_sent_only_if_there_is_one(serve, monkeypatch):
    chat, requests = serve("fine")
    chat.ask(PROMPT)
    assert "authorization" not in requests[0].headers
    monkeypatch.setenv("OPENAI_API_KEY", KEY + "\n")
    chat, requests = serve("fine")
    chat.ask(PROMPT)
    assert requests[0].headers["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize("status", [400, 401, 500])
def test_a_key_that_the_service_echoes_is_in_no_error_trace_or_log(
    serve, monkeypatch, tmp_path, caplog, status
):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    caplog.set_level("DEBUG")
    chat, _ = serve(f"got {KEY}", failure(status, f"bad header Bearer {KEY}"), trace=tmp_path)
    replies = chat.ask(PROMPT)
    with pytest.raises(ModelError) as caught:
        serve(failure(status, f"bad header Bearer {KEY}"), trace=tmp_path)[0].ask(PROMPT)
    traced = [path.read_bytes() for path in tmp_path.glob("*/*")]
    assert replies == ["got [key]"]
    assert KEY not in str([traceback.format_exception(caught.value), traced, chat.report(), caplog.text])


def test_a_garbled_key_is_refused_unquoted(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-first\nsecond")
    with pytest.raises(ModelError, match="OPENAI_API_KEY holds characters") as caught:
        serve("fine")
    assert "sk-first" not in str(caught.value)


def test_the_hosted_service_is_refused_without_a_key_before_anything_is_sent():
    with pytest.raises(ModelError, match="gpt-4o needs a key"):
        connect(ModelSettings("gpt-4o"))


def test_the_destination_names_the_address_in_use(monkeypatch):
    with ModelServer("fine") as server, ModelServer("proxied") as proxy:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        chat = connect(ModelSettings("small"))
        assert chat.destination == f"Prompts go to small at {server.url}, on this machine."
        assert server.requests == []
        assert chat.ask(PROMPT) == ["fine"]


def test_threads_share_a_chat_without_losing_a_reply_a_count_or_a_trace(serve, tmp_path):
    chat, _ = serve(lambda request: request.body["messages"][1]["content"], trace=tmp_path)
    numbers = [str(number) for number in range(12)]
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda number: chat.ask(Prompt("place", "Echo.", [number]), 2), numbers))
    assert replies == [[number, number] for number in numbers]
    counted = [usage(chat)[name] for name in ("calls", "input_tokens", "output_tokens", "replies")]
    assert counted == [12, 12 * PROMPT_TOKENS, 24 * REPLY_TOKENS, 24]
    assert {path.read_text() for path in tmp_path.glob("*/reply-1.txt")} == set(numbers)
