"""Tell a file that moved from one that was deleted and another that was added."""

from collections import Counter
from collections.abc import Collection

from okf_tools.bundle import Bundle
from okf_tools.concepts import MAX_BYTES, is_concept_path

# A line that more files share is boilerplate, and pairing all of them would be quadratic.
_MAX_SHARERS = 8


def renames(old: Bundle, new: Bundle) -> dict[str, str]:
    """Old path to new, for files with equal bytes and concepts that keep over half their text."""
    removed = [path for path in old.paths if path not in new.paths]
    added = [path for path in new.paths if path not in old.paths]
    if not removed or not added:
        return {}
    found: dict[str, str] = {}
    old_ids, new_ids = old.identify(removed), new.identify(added)
    for same_name in (True, False):
        waiting: dict[tuple[str, str], list[str]] = {}
        for path, oid in reversed(old_ids.items()):
            waiting.setdefault((oid, _name(path) * same_name), []).append(path)
        for path, oid in list(new_ids.items()):
            if twins := waiting.get((oid, _name(path) * same_name)):
                found[source := twins.pop()] = path
                del old_ids[source], new_ids[path]
    if old_ids and new_ids:
        found |= _similar(_lines(old, old_ids), _lines(new, new_ids))
    return found


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _lines(bundle: Bundle, paths: Collection[str]) -> dict[str, dict[int, int]]:
    """For each concept, the length of each distinct line by its hash."""
    paths = [path for path in paths if is_concept_path(path)]
    return {
        path: {hash(line): len(line) for line in data.splitlines() if line.strip(b"- \t")}
        for path, data in zip(paths, bundle.read_many(paths, MAX_BYTES), strict=True)
    }


def _similar(old: dict[str, dict[int, int]], new: dict[str, dict[int, int]]) -> dict[str, str]:
    sharers: dict[int, list[str]] = {}
    for path, lines in old.items():
        for line in lines:
            sharers.setdefault(line, []).append(path)
    pairs = []
    for path, lines in new.items():
        votes: Counter[str] = Counter()
        for line, length in lines.items():
            if len(sources := sharers.get(line, [])) <= _MAX_SHARERS:
                votes.update(dict.fromkeys(sources, length))
        for source, _ in votes.most_common(3):
            shared = sum(length for line, length in lines.items() if line in old[source])
            share = shared / max(sum(lines.values()), sum(old[source].values()))
            if share > 0.5:
                pairs.append((-share, source, path))
    found: dict[str, str] = {}
    for _, source, path in sorted(pairs):
        if source not in found and new.pop(path, None) is not None:
            found[source] = path
    return found
