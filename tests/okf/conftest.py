import tarfile

import pytest

from okf_tools.bundle import Folder


@pytest.fixture
def write(tmp_path):
    """Write files, given as text, bytes or None to delete, and open the folder as a bundle."""

    def write(files, root=tmp_path / "bundle"):
        root.mkdir(exist_ok=True)
        for path, content in files.items():
            file = root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(content.encode() if isinstance(content, str) else content)
        return Folder(root)

    return write


@pytest.fixture(scope="session")
def page():
    def page(body="", fields="", type="Note"):
        return f"---\ntype: {type}\n{fields}{fields and chr(10)}---\n{body}"

    return page


@pytest.fixture(scope="session")
def real_bundles(real_data, tmp_path_factory):
    """Google's four bundles, and the newer revision of databricks as `new`."""
    folder = tmp_path_factory.mktemp("okf")
    for name in ("reference-bundles", "databricks"):
        with tarfile.open(real_data / "okf" / f"{name}.tar.xz", "r|xz") as archive:
            for member in archive:
                if not member.name.removeprefix("./").startswith("old"):
                    archive.extract(member, folder, set_attrs=False, filter="fully_trusted")
    return folder
