#!/bin/sh
# Creates .venv with the locked packages, installing Python itself through apt if need be.
# With --oldest it holds the oldest Python that pyproject.toml promises, from conda-forge if need be.
set -eu
python=${PYTHON:-python3}
oldest=$(sed -n 's/^requires-python = ">=\([0-9.]*\)"$/\1/p' pyproject.toml)
oldest_pair=$(echo "$oldest" | tr . ,)
pip="-m pip install --quiet --disable-pip-version-check --no-deps"

usable() {
    "$python" -c "import ensurepip, sys; sys.exit(sys.version_info < ($oldest_pair))" 2>/dev/null
}

is_oldest() {
    "$1" -c "import sys; sys.exit(sys.version_info[:2] != ($oldest_pair))"
}

if ! usable && command -v apt-get >/dev/null; then
    echo "Installing with apt: python3 python3-venv"
    sudo=sudo
    [ "$(id -u)" != 0 ] || sudo=
    $sudo apt-get -qq update || true
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends \
        python3 python3-venv ca-certificates >/dev/null
fi
if ! usable; then
    echo "Install Python $oldest or later with its venv module, or name one in PYTHON." >&2
    exit 3
fi

rm -rf .venv
if [ "${1-}" = --oldest ] && ! is_oldest "$python"; then
    echo "Installing Python $oldest from conda-forge into .venv/python"
    "$python" -m venv .venv/installer
    .venv/installer/bin/python $pip "$(grep '^py-rattler==' requirements.lock)"
    .venv/installer/bin/python scripts/conda_python.py "$oldest" .venv/python
    rm -rf .venv/installer
    python=.venv/python/bin/python
fi

echo "Creating .venv from requirements.lock, with $("$python" --version)"
"$python" -m venv .venv
.venv/bin/python $pip --requirement requirements.lock
.venv/bin/python $pip --no-build-isolation --editable .
