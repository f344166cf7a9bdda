"""Install this checkout, or one of its extras, into the virtual environment whose Python runs this script.

    .venv/bin/python tools/install.py         builds the kernel, and installs the package as editable
    .venv/bin/python tools/install.py test    installs the `test` extra of pyproject.toml, and builds nothing

The Makefile calls it. It installs the same as pip would, but sooner, because uv does the work. uv does not read pip's
configuration, so this script passes on the settings for a private index, a proxy or a certificate. It uses pip instead
if pip has any other setting that matters, or if uv fails.
"""

import argparse
import ast
import os
import re
import subprocess
import sys
import sysconfig
import tomllib
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PIP = [sys.executable, "-m", "pip"]

# This maps each of pip's settings to uv's environment variable for it. Unlike flags, variables do not show a password
# in an index's address to other users of the machine.
UV_VARIABLES = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "constraint": "UV_CONSTRAINT",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
}
# These settings of pip's change neither what is installed nor where it comes from.
IGNORED_SETTINGS = {
    "break-system-packages",
    "cache-dir",
    "config-file",  # `pip config list` shows the settings of that file one by one.
    "default-timeout",
    "disable-pip-version-check",
    "no-cache-dir",
    "no-color",
    "no-input",
    "progress-bar",
    "quiet",
    "require-virtualenv",
    "retries",
    "root-user-action",
    "timeout",
}


def read_pip_settings():
    """Return the settings that `pip install` would use, such as {"index-url": "https://example.org/simple"}."""
    listing = subprocess.run([*PIP, "config", "list"], capture_output=True, text=True, check=True).stdout
    settings = {}
    for section in ("global", "install", ":env:"):  # As in pip, each section overrides the ones before it.
        for name, quoted_value in re.findall(rf"^{section}\.([\w-]+)=(.*)$", listing, re.MULTILINE):
            settings[name] = ast.literal_eval(quoted_value)
    return {name: value for name, value in settings.items() if value and name not in IGNORED_SETTINGS}


def uv_environment(pip_settings):
    """Return the environment in which uv follows `pip_settings`. A variable that the user has set for uv is kept."""
    environment = dict(os.environ)
    for name, value in pip_settings.items():
        variable = UV_VARIABLES[name]
        separator = "," if name == "find-links" else " "
        if variable.startswith("UV_"):
            environment.setdefault(variable, separator.join(value.split()))
        else:
            environment[variable] = value
    # Like pip, take the best version from any of the indexes, and trust the system's certificates.
    environment.setdefault("UV_INDEX_STRATEGY", "unsafe-best-match")
    environment.setdefault("UV_SYSTEM_CERTS", "true")
    return environment


def install_with_uv(arguments, pip_settings):
    """Run `uv pip install` with these arguments, installing uv first if necessary. Returns whether it succeeded."""
    if not find_spec("uv") and subprocess.run([*PIP, "install", "--quiet", "uv"], check=False).returncode:
        return False
    command = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", sys.executable, *arguments]
    return subprocess.run(command, env=uv_environment(pip_settings), check=False).returncode == 0


def compile_bytecode():
    """Compile the installed packages on all cores, so that they start quickly even if Python may not write bytecode.

    The packages' own test suites are skipped. They are large, and nothing imports them.
    """
    command = [sys.executable, "-m", "compileall", "-qq", "-j", "0", "-x", r"[/\\]tests[/\\]", "."]
    # As in pip, a file that does not compile is no error: some packages include templates that are named *.py.
    subprocess.run(command, cwd=sysconfig.get_path("purelib"), check=False)


def extra_requirements(extra):
    """Return the requirements of an extra, including those of any extra that it names as `uttt-notation[other]`."""
    requirements = []
    for requirement in PROJECT["optional-dependencies"][extra]:
        if included := re.fullmatch(rf"{PROJECT['name']}\[(\w+)\]", requirement):
            requirements += extra_requirements(included[1])
        else:
            requirements.append(requirement)
    return requirements


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("extra", nargs="?", choices=list(PROJECT["optional-dependencies"]))
    extra = parser.parse_args().extra
    if extra:
        pip_arguments = uv_arguments = [*PROJECT["dependencies"], *extra_requirements(extra)]
    else:
        pip_arguments = ["--editable", ROOT]
        # uv would otherwise reuse its last build, even after the C has changed or the library has been deleted.
        uv_arguments = [*pip_arguments, "--reinstall-package", PROJECT["name"]]

    pip_settings = read_pip_settings()
    if unsupported := sorted(pip_settings.keys() - UV_VARIABLES.keys()):
        print(f"Installing with pip, because uv would ignore these settings: {', '.join(unsupported)}.", flush=True)
    elif install_with_uv(uv_arguments, pip_settings):
        compile_bytecode()
        return 0
    else:
        print("uv could not install the packages. Trying pip, which is slower.", flush=True)
    return subprocess.run([*PIP, "install", "--quiet", *pip_arguments], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
