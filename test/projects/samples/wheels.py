"""Packs this interpreter's pytest and setuptools as wheels, in an index at the folder given."""

import sys
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZipFile

MODULES = {
    "iniconfig": ["iniconfig"],
    "packaging": ["packaging"],
    "pluggy": ["pluggy"],
    "pygments": ["pygments"],
    "pytest": ["pytest", "_pytest", "py.py"],
    "setuptools": ["setuptools", "_distutils_hack", "distutils-precedence.pth"],
}


def files_of(path):
    files = [path] if path.is_file() else path.rglob("*")
    return [file for file in files if file.is_file() and file.suffix != ".pyc"]


def pack(name, modules, index):
    installed = distribution(name)
    site = Path(installed.locate_file(""))
    stem = f"{name}-{installed.version}"
    metadata = {
        "METADATA": installed.read_text("METADATA") or installed.read_text("PKG-INFO"),
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": installed.read_text("entry_points.txt") or "",
    }
    (index / name).mkdir(parents=True)
    with ZipFile(index / name / f"{stem}-py3-none-any.whl", "w", strict_timestamps=False) as wheel:
        for module in modules:
            for file in files_of(site / module):
                wheel.write(file, file.relative_to(site))
        for file, text in metadata.items():
            wheel.writestr(f"{stem}.dist-info/{file}", text)
        record = f"{stem}.dist-info/RECORD"
        wheel.writestr(record, "".join(f"{path},,\n" for path in [*wheel.namelist(), record]))


for name, modules in MODULES.items():
    pack(name, modules, Path(sys.argv[1]))
