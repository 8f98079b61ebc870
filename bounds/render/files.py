"""Files written whole or not at all."""

import os
from collections.abc import Mapping
from pathlib import Path

from bounds.terms.errors import InputError, quoted


def write_files(contents: Mapping[Path, str | bytes]) -> None:
    """Write each file beside its place, making its folder, and move them all in once each is complete."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            if path.is_dir():
                raise InputError(f"cannot write {quoted(path)}: it is a folder")
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = path.with_name(f".{path.name}.{os.getpid()}.draft")
            drafts[path].write_bytes(content.encode() if isinstance(content, str) else content)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {quoted(path)}: {error.strerror}") from error
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()
