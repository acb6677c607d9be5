"""Prints the rows of key_formats in the conformance vectors as C++ initialisers.

usage: key_vectors.py vectors.json
"""

import json
import sys


def string(digits):
    data = bytes.fromhex(digits)
    return '{"' + "".join(f"\\x{byte:02x}" for byte in data) + f'", {len(data)}}}'


with open(sys.argv[1], encoding="utf-8") as file:
    for row in json.load(file)["key_formats"]:
        keys = ", ".join(f"std::string{string(key)}" for key in row["keys_hex"] or [])
        is_key = int(row["keys_hex"] is not None)
        print(f'{{"{row["format"]}", {string(row["text_hex"])}, {is_key}, {{{keys}}}}},')
