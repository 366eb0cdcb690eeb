#!/usr/bin/env python3
"""Writes server/model/*.c and docs/operations.md from botocore's API models.

Only the operations named in handlers/**/operations.c, and the shapes that they reach, are written.
"""

import argparse
import sys
from pathlib import Path

from modelgen.docs import operations_page
from modelgen.services import SERVICES, ModelError, implemented_operations, load_model
from modelgen.tables import Tables

ROOT = Path(__file__).resolve().parent.parent


def generated_files() -> dict[Path, str]:
    operations = {service: implemented_operations(ROOT, service) for service in SERVICES}
    files = {ROOT / "docs/operations.md": operations_page(operations)}
    for service, names in operations.items():
        tables = Tables(service, load_model(service), names)
        files[ROOT / f"server/model/{service.symbol}.c"] = tables.source()
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if stale")
    check = parser.parse_args().check
    try:
        files = generated_files()
    except ModelError as error:
        print(f"generate_model: {error}", file=sys.stderr)
        return 2

    stale = [
        path
        for path, text in files.items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    ]
    for path in stale:
        if check:
            print(f"{path.relative_to(ROOT)} is stale: run generate_model.py", file=sys.stderr)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(files[path], encoding="utf-8")
    return 1 if check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
