"""Long work in chunks that bound its memory, with a report of the share that is done."""

from collections.abc import Iterator

from mic_core.types import Progress

# Small enough for a chunk to stay in the processor's cache.
CHUNK_CELLS = 50_000


def chunk_sizes(total: int, cells_each: int, progress: Progress | None, cells: int = CHUNK_CELLS) -> Iterator[int]:
    size = max(cells // cells_each, 1)
    for start in range(0, total, size):
        yield min(size, total - start)
        if progress:
            progress(min(start + size, total) / total)


def part_of(progress: Progress | None, index: int, parts: int) -> Progress | None:
    """Report one of several equal steps as its share of the whole."""
    return None if progress is None else lambda share: progress((index + share) / parts)
