# Sourced by the launchers beside it: sets $root and $bin, and defines ensure_environment.
root=$(CDPATH= cd -- "$(dirname -- "$0")/.." && pwd)
bin="$root/.venv/bin"

# ensure_environment run|dev: makes .venv, and installs again whenever pyproject.toml changes.
ensure_environment() {
    stamp="$root/.venv/installed-$1.toml"
    cmp -s "$root/pyproject.toml" "$stamp" && return
    python=${PYTHON:-python3}
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "Error: Python 3.11 or later is needed; set PYTHON to its path." >&2
        exit 1
    fi
    echo "Installing into $root/.venv (once; about a minute)..." >&2
    [ -x "$bin/pip" ] || "$python" -m venv "$root/.venv"
    target=$root
    [ "$1" = dev ] && target="$root[dev]"
    log="$root/.venv/install.log"
    if ! "$bin/python" -m pip install --editable "$target" >"$log" 2>&1; then
        tail -n 20 "$log" >&2
        exit 1
    fi
    # As pip does for any other package: where Python writes no bytecode, each start would make it.
    "$bin/python" -m compileall -q "$root/toolkit" >>"$log" 2>&1 || true
    cp "$root/pyproject.toml" "$root/.venv/installed-run.toml"
    cp "$root/pyproject.toml" "$stamp"
}
