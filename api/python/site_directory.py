"""Prints where under a prefix this Python looks for packages or, if it does not look there, the usual place."""

import site
import sys
from pathlib import Path

prefix = Path(sys.argv[1])
usual = prefix / "lib" / f"python{sys.version_info.major}.{sys.version_info.minor}" / "site-packages"
searched = [Path(folder) for folder in site.getsitepackages() if prefix / "lib" in Path(folder).parents]
print([*searched, usual][0].relative_to(prefix))
