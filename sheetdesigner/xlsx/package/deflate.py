"""Packs and unpacks with ISA-L, or with zlib on a platform for which ISA-L has no wheel."""

try:
    from isal import isal_zlib as fastest_zlib
except ImportError:
    import zlib as fastest_zlib  # type: ignore[no-redef]

__all__ = ["fastest_zlib"]
