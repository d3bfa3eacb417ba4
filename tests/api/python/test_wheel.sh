#!/usr/bin/env bash
# Installs with pip, taking the library from this build, and uses the package from another folder.
source tests/e2e/lib.sh

python=/usr/bin/python3
$python -c 'import setuptools, wheel, pip' || exit 77
root=$PWD
MEMWALL_BUILD=$(dirname "$memwall") $python -m pip install --quiet --no-build-isolation --no-index --no-compile \
    --no-cache-dir --disable-pip-version-check --target "$scratch/my site" .
cd "$scratch"

diff <(cd "my site/memwall" && find . -type f | sort) \
    <(cd "$(dirname "$memwall")/python/memwall" && find . -type l | sort)
PYTHONPATH="my site" $python - "$root/tests/data/traces/strided.csv" >said.txt <<'END'
import importlib.metadata, sys
import memwall
print("memwall", importlib.metadata.version("memwall"), memwall.predict(sys.argv[1], "h100")[0]["useful_bytes"])
END
"$memwall" predict "$root/tests/data/traces/strided.csv" -p h100 --format csv >rows.csv
expect_text said.txt "$("$memwall" --version) $("$memwall" query --bare 'select useful_bytes from rows' rows=rows.csv)"
