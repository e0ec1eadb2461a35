"""Making the archives that students send."""

import io
import tarfile
import zipfile


def packed(name, files):
    """A zip or a tar, by its name."""
    content = io.BytesIO()
    if name.endswith(".zip"):
        with zipfile.ZipFile(content, "w") as archive:
            for path, data in files.items():
                archive.writestr(path, data)
    else:
        method = {"tar": "", "tgz": "gz"}.get(suffix := name.rpartition(".")[2], suffix)
        with tarfile.open(fileobj=content, mode=f"w:{method}") as archive:
            for path, data in files.items():
                data = data.encode() if isinstance(data, str) else data
                member = tarfile.TarInfo(path)
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
    return content.getvalue()
