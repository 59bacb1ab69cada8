"""Serves the task pane."""

from importlib.resources import files

from fastapi import APIRouter, HTTPException, Response

_OFFICE_JS = b'<script src="https://appsforoffice.microsoft.com/lib/1/hosted/office.js"></script>'
_OFFLINE = (
    "default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
# Stated here because Windows takes them from the registry, where .js is often text/plain.
_TYPES = {"js": "text/javascript", "css": "text/css", "png": "image/png"}
_FILES = {each.name: each for each in files("sheetdesigner.addin.pane").iterdir()}
_FILES["results.css"] = files("sheetdesigner.preview") / "results.css"  # the preview's, so the two look alike
_FRESH = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}
_CACHEABLE = _FRESH | {"Cache-Control": "public, max-age=86400"}  # Office drops icons that it may not cache

router = APIRouter()


@router.get("/")
def in_a_browser() -> Response:
    headers = {**_FRESH, "Content-Security-Policy": _OFFLINE}
    return Response(_FILES["index.html"].read_bytes(), headers=headers, media_type="text/html")


@router.get("/excel")
def in_excel() -> Response:
    """Returns the pane with Microsoft's script, which the page for a browser does without."""
    page = _FILES["index.html"].read_bytes().replace(b"<!-- office.js -->", _OFFICE_JS)
    return Response(page, headers=_FRESH, media_type="text/html")


@router.get("/{name}.{extension}")
def asset(name: str, extension: str) -> Response:
    if extension not in _TYPES or not (file := _FILES.get(f"{name}.{extension}")):
        raise HTTPException(404)
    headers = _CACHEABLE if extension == "png" else _FRESH
    return Response(file.read_bytes(), headers=headers, media_type=_TYPES[extension])
