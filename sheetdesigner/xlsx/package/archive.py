"""The zip package: parts, the links between them, and saving with every other part unchanged."""

from __future__ import annotations

import io
import posixpath
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple
from urllib.parse import unquote

from ...core.errors import InputError
from .. import limits
from ..markup import Element, add, parse, remove, serialise
from .deflate import fastest_zlib
from .refusals import DAMAGE, RESAVE, reading, what_else

CHUNK = 2**20
_PACKING_LEVEL = 2  # Level 3 takes three times as long to save one more byte in fifty.
_RAW_DEFLATE = -15  # This asks for a stream without a header, as a zip archive holds it.
_CONTENT_TYPES = "[content_types].xml"


class Link(NamedTuple):
    id: str
    kind: str
    part: str  # It is empty if the link leads outside the package.


class Package:
    def __init__(self, data: bytes) -> None:
        if not data.startswith(b"PK"):
            raise InputError(what_else(data))
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except DAMAGE as error:
            raise InputError("the file is cut off or damaged; copy or download it again") from error
        self.data = data
        self._entries = {_key(entry.filename): entry for entry in self._zip.infolist() if not entry.is_dir()}
        self._trees: dict[str, Element] = {}
        self._replaced: dict[str, Iterable[bytes] | None] = {}
        self._links: dict[str, list[Link]] = {}
        self._check()

    def __contains__(self, part: str) -> bool:
        return _key(part) in self._entries

    def parts(self) -> list[str]:
        return list(self._entries)

    def size(self, part: str) -> int:
        return self._entries[part].file_size

    def same(self, part: str, other: Package) -> bool:
        """Returns whether the other package has this part with the same checksum and size."""
        mine, theirs = self._entries[part], other._entries.get(part)
        return theirs is not None and (mine.CRC, mine.file_size) == (theirs.CRC, theirs.file_size)

    def open(self, part: str) -> IO[bytes]:
        stream = self._zip.open(self._entries[part])
        if self._entries[part].compress_type == zipfile.ZIP_DEFLATED:
            _swap_codec(stream, _decompressor=fastest_zlib.decompressobj(_RAW_DEFLATE))
        return stream

    def chunks(self, part: str) -> Iterator[bytes]:
        with reading(part), self.open(part) as stream:
            while chunk := stream.read(CHUNK):
                yield chunk

    def read(self, part: str) -> bytes:
        """Returns the bytes of a part that is read whole. Cells and strings are streamed instead."""
        if self.size(part) > limits.TREE_BYTES:
            raise InputError(f"{part} is larger than the limit of {limits.TREE_BYTES // 2**20} MB")
        return b"".join(self.chunks(part))

    def xml(self, part: str) -> Element:
        """Returns the part's tree. It is parsed once; after changing it, call `store`."""
        if part not in self._trees:
            with reading(part):
                self._trees[part] = parse(self.read(part))
        return self._trees[part]

    def content_type(self, part: str) -> str:
        nodes = self.xml(_CONTENT_TYPES).iterfind("*")
        types = {_key(node.get("PartName") or node.get("Extension", "")): node for node in nodes}
        node = types.get(part, types.get(part.rpartition(".")[2]))
        return "" if node is None else node.get("ContentType", "")

    def links(self, part: str) -> list[Link]:
        """Returns the part's relationships."""
        if part not in self._links:
            self._links[part] = self._read_links(part)
        return self._links[part]

    def _read_links(self, part: str) -> list[Link]:
        found = []
        if links_part(part) in self:
            for node in self.xml(links_part(part)).iterfind("{*}Relationship"):
                path = posixpath.join("/", posixpath.dirname(part), node.get("Target", "").replace("\\", "/"))
                target = _key(posixpath.normpath(path))
                inside = node.get("TargetMode") != "External" and target in self._entries
                kind = node.get("Type", "").rpartition("/")[2]
                found.append(Link(node.get("Id", ""), kind, target if inside else ""))
        return found

    def linked(self, part: str, kind: str) -> list[str]:
        """Returns the parts of one kind that this part links to."""
        return [link.part for link in self.links(part) if link.kind == kind and link.part]

    def store(self, part: str, chunks: Iterable[bytes] | None = None) -> None:
        """Saves the part from these bytes, or else from its tree as it will be then."""
        self._replaced[part] = chunks
        if part.endswith(".rels"):
            self._links.clear()

    def add(self, owner: str, kind: str, content_type: str, root: Element) -> None:
        """Adds a part beside its owner, linked as the owner's other parts are."""
        name = posixpath.join(posixpath.dirname(self._entries[owner].filename), kind + ".xml")
        (entry := zipfile.ZipInfo(name)).CRC = 0
        self._entries[_key(name)], self._trees[_key(name)] = entry, root
        links = self.xml(links_part(owner))
        family = next(link.attrib["Type"] for link in links if link.get("Type", "").endswith("/worksheet"))
        link = {"Id": f"rId{kind}", "Type": family.replace("worksheet", kind), "Target": f"{kind}.xml"}
        add(links, "Relationship", **link)
        add(self.xml(_CONTENT_TYPES), "Override", PartName="/" + name, ContentType=content_type)
        for part in (_key(name), links_part(owner), _CONTENT_TYPES):
            self.store(part)

    def drop(self, owner: str, kind: str) -> None:
        """Removes the parts of that kind, with their links and content types."""
        for link in [link for link in self.links(owner) if link.kind == kind]:
            for node in list(self.xml(links_part(owner))):
                if node.get("Id") == link.id:
                    remove(node)
            for node in list(self.xml(_CONTENT_TYPES)):
                if link.part and _key(node.get("PartName", "")) == link.part:
                    remove(node)
            self._entries.pop(link.part, None)
            self.store(links_part(owner))
            self.store(_CONTENT_TYPES)

    def save(self) -> bytes:
        """Returns the package as a file. If no part was changed, that is the input itself."""
        if not self._replaced:
            with reading("the package"):
                if broken := self._zip.testzip():
                    raise ValueError(f"{broken} fails its checksum")
            return self.data
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=_PACKING_LEVEL) as archive:
            for part, entry in self._entries.items():
                chunks = self._replaced.get(part, self.chunks(part))
                # An entry opened by name is dated 1980, so the same input gives the same bytes.
                with archive.open(entry.filename.replace("\\", "/"), "w") as stream:
                    _swap_codec(
                        stream, _compressor=fastest_zlib.compressobj(_PACKING_LEVEL, wbits=_RAW_DEFLATE)
                    )
                    stream.writelines([serialise(self._trees[part])] if chunks is None else chunks)
        return output.getvalue()

    def _check(self) -> None:
        """Refuses a package that is past a limit, or that is not a workbook which can be changed."""
        entries = self._zip.infolist()
        if len(entries) > limits.PARTS:
            raise InputError(f"it has more than the limit of {limits.PARTS:,} parts; split the workbook")
        if sum(entry.file_size for entry in entries) > limits.UNPACKED_BYTES:
            megabytes = limits.UNPACKED_BYTES // 2**20
            raise InputError(f"it unpacks to more than the limit of {megabytes} MB; split the workbook")
        if any(entry.flag_bits & 1 for entry in entries):
            raise InputError("it is a zip archive with a password; unpack the workbook first")
        if "mimetype" in self and "content.xml" in self:
            raise InputError(f"it is an OpenDocument (.ods) file; {RESAVE}")
        if _CONTENT_TYPES not in self:
            raise InputError("it is a zip archive but not a workbook; name an .xlsx or .xlsm file")
        if any(part.startswith("_xmlsignatures/") for part in self._entries):
            raise InputError("it is digitally signed, and any change voids that; use an unsigned copy")
        if len(self._entries) < sum(not entry.is_dir() for entry in entries):
            raise InputError(f"the workbook is damaged (two parts have the same name); {RESAVE}")


def _swap_codec(stream: IO[bytes], **codec: object) -> None:
    """Has a new stream use ISA-L, which unpacks twice as fast as zlib and packs four times as fast.

    `zipfile` has no public way to ask for that. If it ever renames these attributes, it goes on with zlib.
    """
    vars(stream).update(codec)


def links_part(part: str) -> str:
    """Returns the name of the part that holds this part's relationships."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", name + ".rels")


def _key(name: str) -> str:
    """Part names ignore letter case and percent-encoding."""
    return unquote(name).replace("\\", "/").lstrip("/").lower()
