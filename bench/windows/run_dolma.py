"""Runs dolma's deduper in one process, which marks the near copies in a corpus.

usage: run_dolma.py DOLMA CORPUS WINDOWS RATE

It reads CORPUS/documents and writes CORPUS/attributes/copies.
"""

import importlib
import json
import sys
import tempfile


def main(package: str, corpus: str, windows: str, rate: str) -> None:
    # This finds the compiled module alone, so the time has none of the package's imports.
    sys.path.insert(0, f"{package}/dolma")
    dolma = importlib.import_module("dolma")
    by_ngram = {"ngram_length": 13, "stride": 0, "overlap_threshold": 0.8}
    # No text has this separator, so each is judged whole.
    paragraphs = {"attribute_name": "copy", "by_ngram": by_ngram, "paragraph_separator": "\0"}
    with tempfile.TemporaryDirectory() as work:
        config = {
            "documents": [f"{corpus}/documents/*.jsonl.gz"],
            "work_dir": {"input": f"{work}/input", "output": f"{work}/output"},
            "dedupe": {"name": "copies", "paragraphs": paragraphs},
            "bloom_filter": {
                "file": f"{work}/filter",
                "read_only": False,
                "size_in_bytes": 0,
                "estimated_doc_count": int(windows),
                "desired_false_positive_rate": float(rate),
            },
            "processes": 1,
        }
        dolma.deduper_entrypoint(json.dumps(config))


if __name__ == "__main__":
    main(*sys.argv[1:])
